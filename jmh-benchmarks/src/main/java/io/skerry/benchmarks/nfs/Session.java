package io.skerry.benchmarks.nfs;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * One NFSv4.1 client with one session, which the connections of all workers share, as under Linux's {@code nconnect}.
 * It has no back channel, and so takes no delegation.
 */
public final class Session implements Closeable {
    private static final int USE_NON_PNFS = 0x1_0000;
    private static final int USE_PNFS_MDS = 0x2_0000;
    private static final int SLOTS = 64;
    private static final int OPERATIONS = 8;
    private static final int KEPT_REPLY_BYTES = 2048;
    private static final int CALLBACK_PROGRAM = 0x4000_0000;
    private static final int RENEWAL_SECONDS = 10;

    private final NfsExport export;
    private final long clientId;
    private final byte[] id;
    private final SlotTable slots;
    private final Compounds control;
    private final byte[] root;
    private final ScheduledExecutorService timer = Executors
            .newSingleThreadScheduledExecutor(Thread.ofPlatform().name("lease").daemon().factory());
    private final Future<?> renewals;

    public Session(NfsExport export, boolean wantsLayouts) throws IOException {
        this.export = export;
        Rpc rpc = new Rpc(export.nfs(), 0);
        // The state has no protection, and the client does not name its make.
        Compounds.beginFirst(rpc, Operation.EXCHANGE_ID).putLong(1).putString("matrix-" + UUID.randomUUID())
                .putInt(wantsLayouts ? USE_PNFS_MDS : USE_NON_PNFS).putInt(0).putInt(0);
        Compounds.sendFirst(rpc, Operation.EXCHANGE_ID);
        clientId = rpc.getLong();
        int sequence = rpc.getInt();
        if (wantsLayouts && (rpc.getInt() & USE_PNFS_MDS) == 0) {
            rpc.close();
            throw new IOException("The server offers no layouts");
        }

        Compounds.beginFirst(rpc, Operation.CREATE_SESSION).putLong(clientId).putInt(sequence).putInt(0);
        putChannel(rpc, Rpc.DATA_BYTES + Rpc.HEADER_BYTES, SLOTS);
        putChannel(rpc, Rpc.HEADER_BYTES, 1);
        rpc.putInt(CALLBACK_PROGRAM).putInt(1).putInt(0); // one flavour for callbacks: AUTH_NONE
        Compounds.sendFirst(rpc, Operation.CREATE_SESSION);
        id = rpc.getFixed(Compounds.SESSION_ID_BYTES);
        rpc.skip(7 * Integer.BYTES); // the sequence, the flags, and the channel's limits before that of its slots
        slots = new SlotTable(rpc.getInt());

        control = new Compounds(rpc, id, slots);
        root = mount(control, export);
        // Reads at data servers renew no lease.
        renewals = timer.scheduleWithFixedDelay(this::renew, RENEWAL_SECONDS, RENEWAL_SECONDS, TimeUnit.SECONDS);
    }

    Compounds connect(int fileBytes) throws IOException {
        return new Compounds(new Rpc(export.nfs(), fileBytes), id, slots);
    }

    long clientId() {
        return clientId;
    }

    byte[] root() {
        return root;
    }

    /** Leaves the client's state to run out with its lease. */
    @Override
    public void close() throws IOException {
        boolean failed = renewals.state() == Future.State.FAILED;
        timer.shutdown();
        control.close();
        if (failed) {
            throw new IOException("The lease could not be renewed", renewals.exceptionNow());
        }
    }

    private static void putChannel(Rpc rpc, int messageBytes, int slots) {
        rpc.putInt(0).putInt(messageBytes).putInt(messageBytes).putInt(KEPT_REPLY_BYTES).putInt(OPERATIONS)
                .putInt(slots).putInt(0);
    }

    private static byte[] mount(Compounds control, NfsExport export) throws IOException {
        control.begin(true);
        control.add(Operation.RECLAIM_COMPLETE).putBoolean(false);
        control.add(Operation.PUTROOTFH);
        control.add(Operation.LOOKUP).putString(export.name());
        control.add(Operation.GETFH);
        control.send();
        control.result(Operation.RECLAIM_COMPLETE);
        control.result(Operation.PUTROOTFH);
        control.result(Operation.LOOKUP);
        return control.result(Operation.GETFH).getOpaque();
    }

    private void renew() {
        try {
            control.begin(false);
            control.send();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
