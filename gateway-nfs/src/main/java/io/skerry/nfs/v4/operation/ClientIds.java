package io.skerry.nfs.v4.operation;

import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import io.skerry.nfs.v4.state.Client;
import io.skerry.nfs.v4.state.Owner;

/** The operations on a client's record. */
final class ClientIds {
    private static final int USE_PNFS_MDS = 0x2_0000;
    private static final int UPDATE = 0x4000_0000;
    private static final int CONFIRMED = 0x8000_0000;
    /** Those for referrals, migration, fencing, binding principals and the three roles in pNFS. */
    private static final int CLIENT_FLAGS = 0x7_0103 | UPDATE;
    private static final int SUPPORTS_FENCING = 0x4;

    private ClientIds() {}

    /**
     * Nodes share no sessions, so each is a server owner of its own, and clients do not trunk them. They share a scope,
     * without which a client whose address has moved to another node would not try to reclaim.
     */
    static void exchange(Compound compound, XdrReader in, XdrWriter out) {
        long incarnation = in.readLong();
        Owner owner = Owner.read(in);
        int flags = in.readInt();
        readProtection(in);
        Implementation implementation = Implementation.read(in);
        if ((flags & ~(CLIENT_FLAGS | (compound.minorVersion() > 1 ? SUPPORTS_FENCING : 0))) != 0) {
            throw new NfsException(NfsStatus.INVAL, "A flag is unknown");
        }
        Services services = compound.services();
        Client.Identity identity = new Client.Identity(owner, incarnation, compound.call().credential().uid());
        Client client = (flags & UPDATE) == 0
                ? services.clients().exchange(identity, compound.call().connection().remoteAddress().getAddress())
                : services.clients().forUpdate(identity);
        if (implementation.mayLoseWritesUnderLayouts()) {
            client.withholdWriteLayouts();
        }
        out.writeLong(client.id()).writeInt(client.nextSequence())
                .writeInt(USE_PNFS_MDS | (client.isConfirmed() ? CONFIRMED : 0));
        out.writeInt(0); // no state protection
        out.writeLong(0).writeString(services.host().clusterId() + "/" + services.host().nodeId());
        out.writeString(services.host().clusterId());
        out.writeInt(0); // no name of the implementation
    }

    static void destroy(Compound compound, XdrReader in, XdrWriter out) {
        compound.services().clients().destroy(in.readLong());
    }

    static void completeReclaim(Compound compound, XdrReader in, XdrWriter out) {
        boolean isForOneFileSystem = in.readBoolean();
        if (isForOneFileSystem) {
            compound.current(); // It ends a migration, and no file system ever migrates.
        } else {
            compound.client().completeReclaim();
        }
    }

    private static void readProtection(XdrReader in) {
        switch (in.readChoice(3)) {
            case 1 -> throw new NfsException(NfsStatus.INVAL, "A machine's credential needs RPCSEC_GSS");
            case 2 -> throw new NfsException(NfsStatus.ENCR_ALG_UNSUPP);
            default -> {
            }
        }
    }
}
