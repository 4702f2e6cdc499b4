package io.skerry.server.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Admin;
import io.skerry.api.Credentials;
import io.skerry.api.gateway.Keyring;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.ControlView;
import io.skerry.server.control.NamedKeyRecord;
import io.skerry.server.control.Rewrapping;
import io.skerry.server.control.Tally;
import io.skerry.server.control.TenantRecord;
import io.skerry.server.store.KeyRotation;
import io.skerry.server.store.LocalKeyring;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each call loses the answer to its first command, as it would if its node crashed there. */
class FinisherTest {
    private static final String TENANT = "acme";

    private final MemoryCluster cluster = new MemoryCluster();
    private final List<Credentials> keys = new ArrayList<>();
    private MemoryCluster.Member node;
    private Keyring keyring;
    private Admin admin;

    @BeforeEach
    void start() throws IOException {
        node = cluster.start();
        keyring = new LocalKeyring(node.catalog, null, null, null);
        admin = keyring.find("root").orElseThrow().store().admin();
        admin.createTenant(TENANT);
        while (keys.size() <= Rewrapping.PER_COMMAND) {
            keys.add(admin.createKey(TENANT));
        }
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void rotationsThatWereCutShortAreFinishedAndNothingMoreGoesUnderTheFormerKeys() {
        TenantRecord before = view().tenant(TENANT);
        cutShort(admin::rotateMasterKey);
        cutShort(() -> admin.rotateTenantKey(TENANT));
        assertThat(view().cluster().isRotating()).isTrue();
        assertThat(view().tenant(TENANT).isRotating()).isTrue();
        assertKeysWork();
        assertThatThrownBy(() -> node.cluster.submit(new ControlCommand.UnderTenantKey(TENANT, before.keyId(),
                new ControlCommand.AddNamedKey(new NamedKeyRecord(TENANT, "late", 1, new byte[0])))))
                .hasMessageContaining("just been rotated");
        assertThatThrownBy(() -> node.cluster.submit(new ControlCommand.AddTenant(
                new TenantRecord("late", 1, before.masterId(), new byte[0], null, null))))
                .hasMessageContaining("just been rotated");

        finishUntil(() -> !view().cluster().isRotating() && !view().tenant(TENANT).isRotating());

        assertThat(view().tenants()).extracting(TenantRecord::masterId).containsOnly(before.masterId() + 1);
        assertKeysWork();
    }

    @Test
    void aLateCommandOfOneRotationLeavesNoRowBehindInTheNext() {
        cutShort(() -> admin.rotateTenantKey(TENANT));
        long unfinished = view().tenant(TENANT).keyId();
        List<byte[]> late = new ArrayList<>();
        node.beforeSubmit = command -> {
            if (view().tenant(TENANT).keyId() > unfinished) {
                node.beforeSubmit = _ -> {};
                assertThatThrownBy(() -> node.submit(ControlMachine.SCOPE, late.getFirst()))
                        .hasMessageContaining("just been rotated");
            } else if (ControlCommand.decode(command) instanceof ControlCommand.EndRotation) {
                late.add(firstCommandOf(() -> new KeyRotation(node.catalog).finishTenantKey(TENANT)));
            }
        };

        admin.rotateTenantKey(TENANT);

        assertThat(late).hasSize(1);
        assertThat(view().tenant(TENANT).keyId()).isEqualTo(unfinished + 1);
        assertThat(view().tenant(TENANT).isRotating()).isFalse();
        assertKeysWork();
    }

    @Test
    void aDestructionThatWasCutShortIsFinished() {
        cutShort(() -> admin.destroyTenant(TENANT));
        assertThatThrownBy(() -> admin.createKey(TENANT)).hasMessageContaining("being destroyed");

        finishUntil(() -> !view().hasTenant(TENANT));

        assertThat(view().accessKeys()).hasSize(1);
        assertThat(view().tally(Tally.ACCESS_KEYS)).isEqualTo(1);
    }

    private void cutShort(Runnable call) {
        node.losesReplies = true;
        assertThatThrownBy(call::run).hasMessageContaining("No answer");
        node.losesReplies = false;
    }

    /** Keeps it from the control group. */
    private byte[] firstCommandOf(Runnable call) {
        Consumer<byte[]> before = node.beforeSubmit;
        List<byte[]> held = new ArrayList<>();
        node.beforeSubmit = command -> {
            held.add(command);
            throw new IllegalStateException("Held back");
        };
        assertThatThrownBy(call::run).hasMessage("Held back");
        node.beforeSubmit = before;
        return held.getFirst();
    }

    private void finishUntil(BooleanSupplier done) {
        Finisher finisher = new Finisher(node.catalog);
        while (!done.getAsBoolean()) {
            finisher.step();
        }
    }

    private void assertKeysWork() {
        keys.forEach(key -> assertThat(keyring.find(key.accessKey()).orElseThrow().credentials()).isEqualTo(key));
    }

    private ControlView view() {
        return node.cluster.mirror().latest().view();
    }
}
