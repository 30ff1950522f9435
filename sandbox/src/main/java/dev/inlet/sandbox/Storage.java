package dev.inlet.sandbox;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import org.apache.bookkeeper.bookie.storage.ldb.DbLedgerStorage;
import org.apache.bookkeeper.client.BookKeeperAdmin;
import org.apache.bookkeeper.common.allocator.PoolingPolicy;
import org.apache.bookkeeper.common.component.LifecycleComponent;
import org.apache.bookkeeper.conf.ServerConfiguration;
import org.apache.bookkeeper.server.EmbeddedServer;
import org.apache.bookkeeper.server.conf.BookieConfiguration;
import org.apache.pulsar.metadata.api.MetadataStoreConfig;
import org.apache.pulsar.metadata.api.extended.MetadataStoreExtended;
import org.apache.pulsar.metadata.bookkeeper.AbstractMetadataDriver;
import org.apache.pulsar.metadata.bookkeeper.PulsarMetadataBookieDriver;
import org.apache.pulsar.metadata.bookkeeper.PulsarMetadataClientDriver;
import org.rocksdb.NativeLibraryLoader;

/** What the broker keeps its data in: a RocksDB metadata store and one bookie. */
final class Storage implements Service {
  private final String metadataUrl;
  private final MetadataStoreExtended metadata;
  private final LifecycleComponent bookie;

  private Storage(String metadataUrl, MetadataStoreExtended metadata, LifecycleComponent bookie) {
    this.metadataUrl = metadataUrl;
    this.metadata = metadata;
    this.bookie = bookie;
  }

  static Storage start(SandboxDirectory directory) throws Exception {
    // By default it is unpacked to the temporary directory, where each kill would leave a copy.
    NativeLibraryLoader.getInstance().loadLibrary(directory.subdirectory("native").toString());
    System.setProperty(
        "bookkeeper.metadata.bookie.drivers", PulsarMetadataBookieDriver.class.getName());
    System.setProperty(
        "bookkeeper.metadata.client.drivers", PulsarMetadataClientDriver.class.getName());

    String metadataUrl = "rocksdb://" + directory.subdirectory("metadata");
    MetadataStoreExtended metadata =
        MetadataStoreExtended.create(
            metadataUrl,
            MetadataStoreConfig.builder()
                .metadataStoreName(MetadataStoreConfig.METADATA_STORE)
                .fsyncEnable(false)
                .build());

    ServerConfiguration settings = bookieSettings(directory);
    settings.setProperty(AbstractMetadataDriver.METADATA_STORE_INSTANCE, metadata);
    settings.setMetadataServiceUri("metadata-store:" + metadataUrl);
    // Does nothing to a store that an earlier run has set up.
    BookKeeperAdmin.initNewCluster(settings);

    LifecycleComponent bookie =
        EmbeddedServer.builder(new BookieConfiguration(settings))
            .build()
            .getLifecycleComponentStack();
    bookie.start();
    return new Storage(metadataUrl, metadata, bookie);
  }

  private static ServerConfiguration bookieSettings(SandboxDirectory directory) throws IOException {
    ServerConfiguration settings = new ServerConfiguration();
    // Ledgers refer to the bookie by this name, so a restart may take any free port.
    settings.setBookieId("sandbox");
    settings.setBookiePort(0);
    settings.setAllowEphemeralPorts(true);
    settings.setAllowLoopback(true);
    settings.setAdvertisedAddress(BrokerSettings.LOOPBACK);
    settings.setListeningInterface(
        NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress()).getName());

    settings.setJournalDirName(directory.subdirectory("journal").toString());
    settings.setLedgerDirNames(new String[] {directory.subdirectory("ledgers").toString()});
    // A write that has reached the operating system survives a kill, which is all we need.
    settings.setJournalSyncData(false);
    settings.setJournalFlushWhenQueueEmpty(true);
    // Would need --add-opens.
    settings.setJournalRemovePagesFromCache(false);

    // As in Pulsar's distribution, so that reads perform alike.
    settings.setLedgerStorageClass(DbLedgerStorage.class.getName());

    // The defaults suit a machine of its own.
    settings.setProperty(DbLedgerStorage.WRITE_CACHE_MAX_SIZE_MB, 32);
    settings.setProperty(DbLedgerStorage.READ_AHEAD_CACHE_MAX_SIZE_MB, 32);
    // Or a few partitions of large batches would push each other out of that cache unread.
    settings.setProperty("dbStorage_readAheadCacheBatchBytesSize", 128 << 10);
    settings.setProperty("journalPreAllocSizeMB", 1);
    settings.setMaxJournalSizeMB(64);
    settings.setMaxBackupJournals(0);
    settings.setEntryLogSizeLimit(64L << 20);
    settings.setDiskUsageWarnThreshold(0.998f);
    settings.setDiskUsageThreshold(0.999f);
    settings.setAllocatorPoolingPolicy(PoolingPolicy.UnpooledHeap);
    return settings;
  }

  String metadataUrl() {
    return metadataUrl;
  }

  @Override
  public void close() throws Exception {
    bookie.close();
    metadata.close();
  }
}
