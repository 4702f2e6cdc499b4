package io.skerry.system.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.v4.state.Stateid;
import io.skerry.system.cluster.Member;
import io.skerry.system.nfs.v4.Mount;
import io.skerry.system.nfs.v4.Op;
import io.skerry.system.nfs.v4.Wire;
import java.util.List;

/** A new client for each round, with opens, locks and layouts. Every other one vanishes while it holds all three. */
final class Nfs4Churner extends Churner {
    private static final int DESTROY_SESSION = 44;
    private static final int DESTROY_CLIENTID = 57;

    private final String bucket;
    private final boolean hasLayouts;

    Nfs4Churner(List<Member> nodes, String bucket, long seed) {
        super("nfs4", nodes, seed);
        this.bucket = bucket;
        hasLayouts = nodes.size() > 1;
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Folder(Mount mount, byte[] handle) implements Client {
        @Override
        public void write(String name, String content) {
            Mount.Opened file = mount.open(handle, name);
            mount.run(file.handle(), Op.write(file.id(), 0, content));
            mount.run(file.handle(), Op.close(file.id()));
        }

        @Override
        public String read(String name) {
            Mount.Opened file = mount.open(handle, name);
            String content = mount.run(file.handle(), Op.read(file.id(), 0, 1 << 20));
            mount.run(file.handle(), Op.close(file.id()));
            return content;
        }

        @Override
        public void delete(String name) {
            mount.run(handle, Op.remove(name));
        }
    }

    @Override
    void round(Member node) throws Exception {
        try (Wire wire = new Wire(node.address(node.nfsPort()))) {
            Mount mount = new Mount(newName(), wire);
            Folder root = new Folder(mount, mount.rootOf(bucket));
            turnOver(root);

            String name = newName();
            Mount.Opened file = mount.open(root.handle(), name);
            Stateid locks = mount.run(file.handle(), Op.lock(file.id(), 0, 100, false));
            Op.Granted layout = hasLayouts ? writeUnderLayout(mount, file) : null;
            if (isEvery(2)) {
                root.delete(name);
                return;
            }
            if (layout != null) {
                mount.run(file.handle(), Op.returnLayout(layout, NfsStatus.OK));
            }
            mount.run(file.handle(), Op.free(mount.run(file.handle(), Op.unlock(locks, 0, 100))));
            mount.run(file.handle(), Op.close(file.id()));
            root.delete(name);
            wire.send(2, 0, List.of(Op.of(DESTROY_SESSION, mount.session()::write))).result(0);
            wire.send(2, 0, List.of(Op.of(DESTROY_CLIENTID, out -> out.writeLong(mount.record().client())))).result(0);
        }
    }

    private Op.Granted writeUnderLayout(Mount mount, Mount.Opened file) {
        Op.Granted layout = mount.run(file.handle(), Op.getLayout(file.id(), Op.WRITE));
        String content = Text.of(6000, random);
        try (Wire direct = new Wire(mount.run(file.handle(), Op.getDevice(layout.device())))) {
            assertThat(direct.writeStably(layout.handle(), content)).isEqualTo(NfsStatus.OK);
        }
        mount.run(file.handle(), Op.commitLayout(layout));
        Text.assertSame("A file under a layout", mount.run(file.handle(), Op.read(file.id(), 0, 1 << 20)), content);
        return layout;
    }
}
