package io.skerry.server.raft;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.LeaderElection;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Where Skerry departs from Ratis's defaults. The log's flush and corruption settings must stay as they are. */
final class RatisSettings {
    /** The most that an entry takes in a segment, framing included. */
    static final int MAX_RECORD_BYTES = 1 << 20;

    /** Ratis keeps the open segment on the heap, and purges only whole segments. */
    static final int SEGMENT_BYTES = 4 << 20;

    private RatisSettings() {}

    static RaftProperties properties(Path logs) {
        RaftProperties properties = new RaftProperties();
        RaftConfigKeys.Rpc.setType(properties, new RatisTransport.Type());
        RaftServerConfigKeys.setStorageDir(properties, List.of(logs.toFile()));

        Log.setLogMetadataEnabled(properties, false); // it would write a second entry for every commit
        Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf(MAX_RECORD_BYTES - 8));
        Log.setWriteBufferSize(properties, SizeInBytes.valueOf(MAX_RECORD_BYTES));
        Log.setSegmentSizeMax(properties, SizeInBytes.valueOf(SEGMENT_BYTES));
        Log.setPreallocatedSize(properties, SizeInBytes.ONE_MB);
        Log.setSegmentCacheNumMax(properties, 1);
        Log.setPurgeGap(properties, 1);
        RaftServerConfigKeys.RetryCache.setExpiryTime(properties, millis(1000));

        Log.setAppendEntriesComposeEnabled(properties, false); // appends come one at a time, and it costs two hops

        // A follower looks once in each timeout, so it may take two of them to miss its leader.
        Rpc.setTimeoutMin(properties, millis(500));
        Rpc.setTimeoutMax(properties, millis(900));
        LeaderElection.setPreVote(properties, true);
        // A leader that lost its majority may hold the only log that can win, so it must soon stand again.
        LeaderElection.setLeaderStepDownWaitTime(properties, millis(1500));
        RaftServerConfigKeys.setStagingTimeout(properties, millis(5000));

        // A busy or suspended machine is no reason to complain, let alone to shut down.
        RaftServerConfigKeys.setSleepDeviationThreshold(properties, millis(5000));
        RaftServerConfigKeys.setCloseThreshold(properties, TimeDuration.valueOf(36_500, TimeUnit.DAYS));
        return properties;
    }

    private static TimeDuration millis(long millis) {
        return TimeDuration.valueOf(millis, TimeUnit.MILLISECONDS);
    }
}
