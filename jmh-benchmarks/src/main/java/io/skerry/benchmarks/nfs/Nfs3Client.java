package io.skerry.benchmarks.nfs;

import io.skerry.benchmarks.driver.FileClient;
import io.skerry.benchmarks.load.Payload;
import java.io.IOException;

/** NFSv3, with all files in the export's root. An open file is a handle. */
public final class Nfs3Client implements FileClient<byte[]> {
    private static final int MOUNT_PROGRAM = 100_005;
    private static final int MNT = 1;
    private static final int LOOKUP = 3;
    private static final int CREATE = 8;
    private static final int GUARDED = 1;
    /** The owner, the group, the size and two times. */
    private static final int UNSET_ATTRIBUTES = 5;

    private final Rpc rpc;
    private final Nfs3File root;

    /** Takes the size of the largest file. */
    public Nfs3Client(NfsExport export, int fileBytes) throws IOException {
        try (Rpc mount = new Rpc(export.mount(), 0)) {
            mount.begin(MOUNT_PROGRAM, 3, MNT).putString("/" + export.name()).call();
            mount.requireOk("MNT");
            rpc = new Rpc(export.nfs(), fileBytes);
            root = new Nfs3File(rpc, mount.getOpaque());
        }
    }

    @Override
    public void put(Payload payload) throws IOException {
        root.begin(CREATE).putString(payload.name()).putInt(GUARDED).putBoolean(true).putInt(0644);
        for (int attribute = 0; attribute < UNSET_ATTRIBUTES; attribute++) {
            rpc.putBoolean(false);
        }
        rpc.call();
        rpc.requireOk("CREATE");
        new Nfs3File(rpc, rpc.getBoolean() ? rpc.getOpaque() : open(payload)).writeDurably(payload);
    }

    @Override
    public byte[] open(Payload payload) throws IOException {
        root.begin(LOOKUP).putString(payload.name()).call();
        rpc.requireOk("LOOKUP");
        return rpc.getOpaque();
    }

    @Override
    public void read(byte[] handle, Payload payload) throws IOException {
        new Nfs3File(rpc, handle).readAll(payload);
    }

    @Override
    public void release(byte[] handle) {}

    @Override
    public void close() throws IOException {
        rpc.close();
    }
}
