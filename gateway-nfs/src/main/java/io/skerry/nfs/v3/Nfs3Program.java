package io.skerry.nfs.v3;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.StoreException;
import io.skerry.api.file.Directories.Removal;
import io.skerry.nfs.common.Admission;
import io.skerry.nfs.common.Gate;
import io.skerry.nfs.common.Handle;
import io.skerry.nfs.common.Handles;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsMetrics;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.RpcCall;
import io.skerry.nfs.rpc.RpcProgram;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Admits each call by its first handle, runs its procedure, and turns a refusal into a status. */
public final class Nfs3Program implements RpcProgram {
    static final int HANDLE_BYTES = 64;

    private static final Logger LOG = LoggerFactory.getLogger(Nfs3Program.class);
    private static final Procedure[] PROCEDURES = Procedure.values();
    private static final int REMEMBERED_CALLS = 16_384;
    private static final Duration REMEMBERED_FOR = Duration.ofMinutes(10);

    private final Handles handles;
    private final Gate gate;
    private final NfsMetrics metrics;
    private final NameProcedures names;
    private final ContentProcedures contents;
    private final DuplicateCache duplicates = new DuplicateCache(REMEMBERED_CALLS, REMEMBERED_FOR);
    /** A late copy of a WRITE would land on newer bytes. They are kept apart, or they would push out the rest. */
    private final DuplicateCache duplicateWrites = new DuplicateCache(REMEMBERED_CALLS, REMEMBERED_FOR);

    public Nfs3Program(Handles handles, Gate gate, MeterRegistry registry) {
        this.handles = handles;
        this.gate = gate;
        metrics = new NfsMetrics(registry, "3");
        names = new NameProcedures(handles);
        contents = new ContentProcedures(metrics);
    }

    @Override
    public int program() {
        return 100_003;
    }

    @Override
    public int version() {
        return 3;
    }

    @Override
    public int procedures() {
        return PROCEDURES.length;
    }

    @Override
    public void execute(RpcCall call, XdrReader in, XdrWriter out) {
        Procedure procedure = PROCEDURES[call.procedure()];
        if (!procedure.modifies()) {
            answer(procedure, call, in, out);
            return;
        }
        int start = out.position();
        DuplicateCache cache = procedure == Procedure.WRITE ? duplicateWrites : duplicates;
        byte[] result = cache.once(DuplicateCache.Key.of(call, in.peek()), () -> {
            answer(procedure, call, in, out);
            return out.copyFrom(start);
        }, first -> ByteBuffer.wrap(first).getInt() != NfsStatus.DELAY.code());
        if (out.position() == start) {
            out.writeFixed(result);
        }
    }

    private void answer(Procedure procedure, RpcCall call, XdrReader in, XdrWriter out) {
        long startNanos = System.nanoTime();
        int start = out.position();
        NfsStatus status = NfsStatus.OK;
        boolean isUnderLayout = false;
        try {
            Handle handle = handles.decode(in.readOpaque(HANDLE_BYTES));
            isUnderLayout = handle.kind().isForDataServer();
            run(procedure, admit(procedure, call, handle), in, out.writeInt(status.code()));
        } catch (NfsException e) {
            status = refused(procedure, call, e.status(), e);
        } catch (StoreException e) {
            status = refused(procedure, call, NfsStatus.of(e.refusal()), e);
        }
        if (isUnderLayout && status == NfsStatus.PERM) {
            // Linux takes PERM from a data server for a bad connection, and tries a new one for ever.
            status = NfsStatus.ACCESS;
        }
        if (status != NfsStatus.OK) {
            out.truncate(start);
            out.writeInt(status.code()).reserve(procedure.attributesOnFailure() * Integer.BYTES);
        }
        metrics.finished(procedure, status, System.nanoTime() - startNanos);
    }

    private static NfsStatus refused(Procedure procedure, RpcCall call, NfsStatus status, RuntimeException cause) {
        NfsStatus sent = status.inVersion3();
        (sent == NfsStatus.IO || sent == NfsStatus.SERVERFAULT ? LOG.atWarn() : LOG.atDebug())
                .log("{} from {} ended in {}: {}", procedure, call.connection().remoteAddress(), sent,
                        cause.getMessage());
        return sent;
    }

    private Target admit(Procedure procedure, RpcCall call, Handle handle) {
        if (handle.kind() == Handle.Kind.PSEUDO_ROOT) {
            throw new NfsException(NfsStatus.BADHANDLE, "Only version 4 has a pseudo-root");
        }
        Admission admission = gate.admit(call, handle.volume());
        if (procedure.modifies()) {
            admission.requireWritable();
        }
        if (handle.kind() == Handle.Kind.ORDINARY) {
            return new Target(handle, admission.volume(), admission.user(), admission.readOnly());
        }
        boolean writes = procedure == Procedure.WRITE || procedure == Procedure.COMMIT;
        if (!procedure.isForDataServers() || (writes && handle.kind() != Handle.Kind.DATA_READ_WRITE)) {
            throw new NfsException(NfsStatus.ACCESS, "The layout does not allow this");
        }
        return new Target(handle, admission.volume(), admission.user().afterOpening(), admission.readOnly());
    }

    private void run(Procedure procedure, Target target, XdrReader in, XdrWriter out) {
        switch (procedure) {
            case NULL -> throw new IllegalArgumentException("The RPC server answers NULL");
            case GETATTR -> InodeProcedures.getAttributes(target, out);
            case SETATTR -> InodeProcedures.setAttributes(target, in, out);
            case LOOKUP -> names.lookup(target, in, out);
            case ACCESS -> InodeProcedures.access(target, in, out);
            case READLINK -> InodeProcedures.readLink(target, out);
            case READ -> contents.read(target, in, out);
            case WRITE -> contents.write(target, in, out);
            case CREATE -> names.create(target, in, out);
            case MKDIR -> names.makeDirectory(target, in, out);
            case SYMLINK -> names.makeSymlink(target, in, out);
            case MKNOD -> names.makeNode(target, in, out);
            case REMOVE -> names.remove(target, Removal.NOT_DIRECTORY, in, out);
            case RMDIR -> names.remove(target, Removal.DIRECTORY, in, out);
            case RENAME -> names.rename(target, in, out);
            case LINK -> names.link(target, in, out);
            case READDIR -> new Listing(handles, target, false, out).answer(in);
            case READDIRPLUS -> new Listing(handles, target, true, out).answer(in);
            case FSSTAT -> InodeProcedures.fileSystemStatus(target, out);
            case FSINFO -> InodeProcedures.fileSystemInfo(target, out);
            case PATHCONF -> InodeProcedures.pathConfiguration(target, out);
            case COMMIT -> contents.commit(target, in, out);
        }
    }
}
