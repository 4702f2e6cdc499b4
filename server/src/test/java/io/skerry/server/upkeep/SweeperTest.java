package io.skerry.server.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.blob.Device;
import io.skerry.server.blob.DeviceOptions;
import io.skerry.server.blob.Durability;
import io.skerry.server.blob.Piece;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.kv.Snapshot;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardMachine;
import io.skerry.server.raft.Group;
import io.skerry.server.raft.RaftHost;
import io.skerry.server.raft.Session;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.Shard;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweeperTest {
    @TempDir
    private Path dir;
    private final MeterRegistry metrics = new SimpleMeterRegistry();

    @Test
    void aSuspectOutlastsAFailureToJudgeIt() throws IOException {
        try (RaftHost raft = RaftHost.start(Disk.LOCAL, dir.resolve("metadata"), new Session(Id.random(), 1),
                Id.random(), Map.of(1, new ShardMachine()), metrics);
                Device device = Device.open(Disk.LOCAL, dir.resolve("device"), Id.random(),
                        new DeviceOptions(Durability.SYNC, 1 << 20, 0), metrics)) {
            // The first read finds what is due, and the second is the judgement.
            Shard shard = new Shard(new FailingSecondRead(raft.group(1), new AtomicInteger()), InstantSource.system());
            shard.submit(1, new ShardCommand.OpenBucket());
            shard.submit(1, new ShardCommand.DeleteBucket());
            Piece piece = new Piece(new PieceKey(1, Id.random(), 0), Id.random(), 0, 100);
            device.write(piece, List.of(new byte[100]));
            DataPlane data = new DataPlane(Id.random(), device);
            data.suspects().add(piece);
            Sweeper sweeper = new Sweeper(shard, data, Pace.DEFAULT, metrics);

            assertThatThrownBy(sweeper::sweepSuspects).hasMessage("No snapshot");
            assertThat(sweeper.sweepSuspects()).isTrue();

            assertThat(device.find(piece.key())).isNull();
            assertThat(data.suspects().all()).isEmpty();
        }
    }

    private record FailingSecondRead(Group real, AtomicInteger reads) implements Group {
        @Override
        public byte[] submit(long scope, byte[] command) {
            return real.submit(scope, command);
        }

        @Override
        public List<byte[]> submitAll(long scope, List<byte[]> commands) {
            return real.submitAll(scope, commands);
        }

        @Override
        public Snapshot read() {
            if (reads.incrementAndGet() == 2) {
                throw new StoreException(Refusal.UNAVAILABLE, "No snapshot");
            }
            return real.read();
        }

        @Override
        public long version() {
            return real.version();
        }
    }
}
