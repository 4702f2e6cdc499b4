package io.skerry.server.kv;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Properties;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.Filter;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.TablePropertiesCollectorFactory;
import org.rocksdb.WriteBufferManager;

/** RocksDB's settings, and the one memory budget that all databases of a process share. */
final class Tuning {
    private static final long MIB = 1 << 20;

    /** Data, index and filter blocks, and the write buffers too. */
    private static final Cache CACHE = new LRUCache(256 * MIB, 3, false, 0.5);
    private static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(64 * MIB, CACHE);
    private static final Filter BLOOM = new BloomFilter(10);

    /**
     * Compacts a file in which half of all rows, or of any 131,072 in a row, are deletions. A shorter run would be met by
     * the receipts that expire between two flushes, and send every flush down through all levels.
     */
    private static final TablePropertiesCollectorFactory MANY_DELETIONS = TablePropertiesCollectorFactory
            .NewCompactOnDeletionCollectorFactory(1 << 17, 1 << 16, 0.5);

    private Tuning() {}

    /** The caller closes the options, after the database. */
    static Options options() {
        Options options = withWholeManifests();
        options.setAvoidFlushDuringShutdown(true);

        options.setWriteBufferManager(WRITE_BUFFERS);
        options.setWriteBufferSize(32 * MIB);
        options.setMaxWriteBufferNumber(3);
        options.setMemtableWholeKeyFiltering(true);
        options.setMemtablePrefixBloomSizeRatio(0.02);
        // In partitions, so that a miss reads 4 KiB of a filter or an index and not all of it, once they outgrow the cache.
        options.setTableFormatConfig(new BlockBasedTableConfig().setBlockCache(CACHE).setFilterPolicy(BLOOM)
                .setIndexType(IndexType.kTwoLevelIndexSearch).setPartitionFilters(true)
                .setCacheIndexAndFilterBlocks(true).setCacheIndexAndFilterBlocksWithHighPriority(true)
                .setPinL0FilterAndIndexBlocksInCache(true));

        options.setCompressionType(CompressionType.LZ4_COMPRESSION);
        // Every four flushes rewrite the base level, so it is not much larger than they are.
        options.setMaxBytesForLevelBase(64 * MIB);
        options.setTargetFileSizeBase(16 * MIB);
        options.setTargetFileSizeMultiplier(2);
        options.setTablePropertiesCollectorFactory(List.of(MANY_DELETIONS));
        // Writing tables back as they grow keeps their final sync from holding up the log's.
        options.setBytesPerSync(MIB);
        options.setMaxFileOpeningThreads(2);

        options.setAllowFAllocate(false);
        options.setInfoLogLevel(InfoLogLevel.WARN_LEVEL);
        options.setMaxLogFileSize(MIB);
        options.setKeepLogFileNum(2);
        options.setStatsDumpPeriodSec(0);
        options.setStatsPersistPeriodSec(0);
        return options;
    }

    /**
     * RocksDB will not open if a power cut has torn the last record of its manifest. With these it never appends to
     * one, but syncs a new one for each flush or compaction, and then renames.
     */
    private static Options withWholeManifests() {
        Properties never = new Properties();
        never.setProperty("max_manifest_file_size", "0");
        never.setProperty("max_manifest_space_amp_pct", "0"); // it has no setter
        try (DBOptions database = requireNonNull(DBOptions.getDBOptionsFromProps(never));
                ColumnFamilyOptions family = new ColumnFamilyOptions()) {
            return new Options(database, family);
        }
    }
}
