package dev.inlet.session;

import dev.inlet.catalog.Warehouse;
import dev.inlet.errors.InletException;
import dev.inlet.refresh.Cluster;
import dev.inlet.refresh.LocalCluster;
import dev.inlet.session.internal.Execution;
import dev.inlet.session.internal.StatementRunner;
import dev.inlet.session.internal.StreamingTables;
import dev.inlet.session.internal.Workspace;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;

/** Runs SQL on one warehouse, one statement at a time, on a Flink cluster that it keeps warm. */
public final class InletSession implements AutoCloseable {
  private final Warehouse warehouse;
  private final Cluster cluster;
  private final SessionListener listener;
  private final Workspace workspace;
  private final StatementRunner runner;
  private volatile Execution current;

  private InletSession(Builder builder) {
    listener = builder.listener;
    warehouse = new Warehouse(builder.warehouse);
    cluster = new LocalCluster(builder.settings);
    current = new Execution(new Statement("", 1, 1, false), listener);
    StreamingTables tables = new StreamingTables(warehouse);
    workspace =
        Workspace.open(
            warehouse,
            cluster,
            builder.settings,
            builder.variables,
            table -> tables.drop(table, false, current));
    runner = new StatementRunner(workspace, tables);
  }

  /** Begins the settings of a session on the tables in a folder, which is created if missing. */
  public static Builder on(Path warehouse) {
    return new Builder(warehouse);
  }

  /**
   * Runs one statement. A query returns at once with its rows to come; any other returns when done.
   *
   * @throws InletException if it fails
   */
  public StatementResult execute(String sql) {
    return execute(new Statement(sql, 1, 1, false));
  }

  /**
   * Runs one statement of a script, as {@link #execute(String)} does.
   *
   * @throws InletException if it fails
   */
  public synchronized StatementResult execute(Statement statement) {
    Execution execution = new Execution(statement, listener);
    current = execution;
    warehouse.finishReplacements();
    return execution.reportingErrors(() -> runner.run(execution));
  }

  /**
   * Ends the latest statement, from any thread. A query's rows end; a continuous refresh stops; any
   * other, or an INSERT, fails.
   */
  public void cancel() {
    current.cancel();
  }

  /** Returns the value that {@code SET} or {@link Builder#set} has given a key, if any. */
  public Optional<String> setting(String key) {
    return workspace.setting(key);
  }

  /** Returns the time zone in which this session's times are shown. */
  public ZoneId timeZone() {
    return workspace.timeZone();
  }

  @Override
  public void close() {
    cancel();
    cluster.close();
    workspace.close();
    warehouse.close();
  }

  /** The settings of a session to open. */
  public static final class Builder {
    private final Path warehouse;
    private final Configuration settings = new Configuration();
    private final Map<String, String> variables = new HashMap<>();
    private final List<Path> jars = new ArrayList<>();
    private SessionListener listener = new SessionListener() {};

    private Builder(Path warehouse) {
      this.warehouse = warehouse;
    }

    /** Sets a Flink option, for the session's cluster and all its statements. */
    public Builder set(String key, String value) {
      settings.setString(key, value);
      return this;
    }

    /** Adds a jar of connectors, formats or functions, as {@code ADD JAR} does. */
    public Builder jar(Path jar) {
      jars.add(jar);
      return this;
    }

    /** Gives {@code ${name}} a value in the session's statements. */
    public Builder variable(String name, String value) {
      variables.put(name, value);
      return this;
    }

    /** Sets who hears notices and progress. */
    public Builder listener(SessionListener newListener) {
      listener = newListener;
      return this;
    }

    /**
     * Starts the warehouse's server instead of a session. Its listener is called on many threads.
     *
     * @throws InletException if the warehouse has one already
     */
    public InletServer serve() {
      return new InletServer(warehouse, new Configuration(settings), List.copyOf(jars), listener);
    }

    /** Opens the session. */
    public InletSession open() {
      InletSession session = new InletSession(this);
      try {
        jars.forEach(session.workspace::addJar);
      } catch (InletException e) {
        session.close();
        throw e;
      }
      return session;
    }
  }
}
