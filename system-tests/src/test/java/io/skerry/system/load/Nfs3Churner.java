package io.skerry.system.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.file.NewAttributes;
import io.skerry.system.cluster.Member;
import io.skerry.system.nfs.Nfs3Client;
import io.skerry.system.nfs.RpcClient;
import java.util.List;

/** Mounts, creates, writes, commits, renames and listings, and files that are removed with uncommitted writes. */
final class Nfs3Churner extends Churner {
    private final String bucket;

    Nfs3Churner(List<Member> nodes, String bucket, long seed) {
        super("nfs3", nodes, seed);
        this.bucket = bucket;
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Folder(Nfs3Client nfs, byte[] handle) implements Client {
        static Folder mount(RpcClient rpc, String bucket) {
            Nfs3Client nfs = new Nfs3Client(rpc);
            return new Folder(nfs, nfs.mount("/" + bucket));
        }

        @Override
        public void write(String name, String content) {
            byte[] file = nfs.createUnchecked(handle, name, NewAttributes.NONE).handle();
            long verifier;
            do {
                verifier = nfs.write(file, 0, Nfs3Client.UNSTABLE, content.getBytes(UTF_8)).verifier();
            } while (nfs.commit(file) != verifier);
        }

        @Override
        public String read(String name) {
            return new String(nfs.read(nfs.lookup(handle, name), 0, 1 << 20).bytes(), UTF_8);
        }

        @Override
        public void delete(String name) {
            nfs.remove(handle, name);
        }
    }

    @Override
    void round(Member node) throws Exception {
        try (RpcClient rpc = new RpcClient(node.address(node.nfsPort()))) {
            Folder root = Folder.mount(rpc, bucket);
            turnOver(root);
            Nfs3Client nfs = root.nfs();
            nfs.list(root.handle(), true, 0, 16 << 10);
            for (int look = 0; look < LOOKS; look++) {
                nfs.lookup(root.handle(), anyName());
            }
            String name = newName();
            nfs.write(nfs.createUnchecked(root.handle(), name, NewAttributes.NONE).handle(), 0, Nfs3Client.UNSTABLE,
                    new byte[10_000]);
            nfs.rename(root.handle(), name, root.handle(), name + "-renamed");
            root.delete(name + "-renamed");
        }
    }
}
