package io.skerry.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Credentials;
import io.skerry.api.DeviceClass;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.ControlQuery;
import io.skerry.server.control.DeviceRecord;
import io.skerry.server.fabric.Contact;
import io.skerry.server.kv.MemoryRows;
import io.skerry.server.kv.SortedRows;
import io.skerry.server.store.KeyHierarchy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** A node's small files, each with its checksum put right. Their first bytes tell them apart. */
public final class NodeFileFuzz {
    private static final Path FILE = Path.of("file");
    private static final String SECRET = "the old secret";
    /** Each reading of a bridge stretches a secret, which is slow on purpose. */
    private static final int INPUTS_TO_A_BRIDGE = 64;

    private final byte[] bridge = SecretBridge.encode(List.of(SECRET));

    public List<byte[]> seeds() {
        MemoryRows rows = new MemoryRows();
        Id node = new Id(1, 2);
        Contact contact = new Contact(node, 1, "host", 2);
        for (ControlCommand command : List.of(
                KeyHierarchy.random().found(node, node, SECRET, new Credentials("root", "secret"), false,
                        Instant.EPOCH),
                new ControlCommand.Register(contact, "host:1", "zone",
                        List.of(new DeviceRecord(0, node, "path", DeviceClass.FAST, 99, true))))) {
            new ControlMachine().apply(ControlMachine.SCOPE, command.encode(), rows);
        }
        ControlState state = new ControlState(new ControlQuery.ChangesSince(0).run(rows).appliedTo(SortedRows.EMPTY));
        return List.of(Identity.founding().encode(), new Welcome(state, List.of(contact)).encode(), bridge);
    }

    public boolean accepts(byte[] input) {
        if (input.length < 2 * Long.BYTES) {
            return false;
        }
        CRC32C crc = new CRC32C();
        crc.update(input, 0, input.length - Long.BYTES);
        ByteBuffer.wrap(input).putLong(input.length - Long.BYTES, crc.getValue());
        try {
            return switch (input[Long.BYTES - 1]) {
                case 'D' -> isIdentity(input);
                case 'L' -> isWelcome(input);
                default -> (Arrays.hashCode(input) % INPUTS_TO_A_BRIDGE == 0 || Arrays.equals(input, bridge))
                        && isBridge(input);
            };
        } catch (FormatException _) {
            return false;
        }
    }

    private static boolean isIdentity(byte[] file) {
        Identity identity = Identity.decode(file, FILE);
        assertThat(Identity.decode(identity.encode(), FILE)).isEqualTo(identity);
        return true;
    }

    private static boolean isWelcome(byte[] file) {
        Welcome welcome = Welcome.decode(file, FILE);
        assertThat(Welcome.decode(welcome.encode(), FILE).cluster().id()).isEqualTo(welcome.cluster().id());
        return true;
    }

    private static boolean isBridge(byte[] file) {
        List<String> secrets = SecretBridge.cross(file, FILE, SECRET);
        assertThat(secrets).isSubsetOf(SECRET);
        return !secrets.isEmpty();
    }
}
