package dev.inlet.it.support;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.io.CloseableIterable;

/** Iceberg's own reader, in a class loader apart: it needs a later Avro than the product has. */
public final class IcebergReader implements AutoCloseable {
  private final URLClassLoader loader;

  public IcebergReader() throws IOException {
    List<URL> classPath = new ArrayList<>();
    classPath.add(Path.of("target/iceberg/avro.jar").toUri().toURL());
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  /** Returns a column's values, or nothing if the catalog has no such table. */
  public Optional<?> read(Path catalog, String table, String column) throws Exception {
    ClassLoader usual = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      return (Optional<?>)
          loader
              .loadClass(Isolated.class.getName())
              .getMethod("read", Path.class, String.class, String.class)
              .invoke(null, catalog, table, column);
    } finally {
      Thread.currentThread().setContextClassLoader(usual);
    }
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }

  /** What runs in that class loader. */
  public static final class Isolated {
    private Isolated() {}

    public static Optional<List<Object>> read(Path folder, String table, String column)
        throws IOException {
      TableIdentifier name = TableIdentifier.parse(table);
      try (HadoopCatalog catalog = new HadoopCatalog(new Configuration(), "file:" + folder)) {
        if (!catalog.tableExists(name)) {
          return Optional.empty();
        }
        List<Object> values = new ArrayList<>();
        try (CloseableIterable<Record> rows =
            IcebergGenerics.read(catalog.loadTable(name)).build()) {
          rows.forEach(row -> values.add(row.getField(column)));
        }
        return Optional.of(values);
      }
    }
  }
}
