package io.skerry.nfs.v4.operation;

import io.skerry.api.file.DirectoryEntry;
import io.skerry.api.file.DirectoryPage;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.FileLimits;
import io.skerry.api.gateway.Exported;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import io.skerry.nfs.v4.attribute.Attribute;
import io.skerry.nfs.v4.attribute.Bitmap;

/** One READDIR. A cookie outlives any change to its directory, so the verifier is always zero. */
final class Listing {
    private static final int REPLY_BYTES = 60 << 10;
    /** The end of the list of entries, and whether it is the directory's. */
    private static final int TRAILER_BYTES = 8;
    /** Guesses that are on the low side, so that a page of the store's fills a reply. */
    private static final int ENTRY_BYTES = 32;
    private static final int ATTRIBUTE_BYTES = 8;
    /** What a user who may read a directory but not search it learns of its entries. */
    private static final Bitmap WITHOUT_SEARCH = Bitmap.of(Attribute.TYPE, Attribute.RDATTR_ERROR, Attribute.FILEID,
            Attribute.MOUNTED_ON_FILEID);

    private final Compound compound;
    private final XdrWriter out;
    private final int end;
    private boolean isEmpty = true;

    private Listing(Compound compound, XdrWriter out, int end) {
        this.compound = compound;
        this.out = out;
        this.end = end;
    }

    static void list(Compound compound, XdrReader in, XdrWriter out) {
        long cookie = in.readLong();
        in.readLong(); // the verifier
        in.readInt(); // a hint at the size without attributes
        int bytes = (int) Math.min(in.readUnsignedInt(), Math.min(REPLY_BYTES, compound.room(out)));
        Bitmap wanted = Bitmap.read(in, compound.minorVersion()).requireReadable();
        Target directory = compound.current();
        if (cookie < 0 || cookie == 1 || cookie == 2) {
            throw new NfsException(NfsStatus.BAD_COOKIE);
        }
        out.makeRoom(bytes);
        Listing listing = new Listing(compound, out, out.position() + bytes - TRAILER_BYTES);
        out.writeLong(0);
        boolean isComplete = switch (directory) {
            case PseudoRoot root -> listing.addExports(root, cookie, wanted);
            case ExportedFile file -> listing.addEntries(file, cookie, wanted);
        };
        if (out.position() > listing.end || (listing.isEmpty && !isComplete)) {
            throw new NfsException(NfsStatus.TOOSMALL);
        }
        out.writeBoolean(false).writeBoolean(isComplete);
    }

    private boolean addExports(PseudoRoot root, long cookie, Bitmap wanted) {
        for (Exported exported : root.after(cookie)) {
            if (!add(PseudoRoot.numberOf(exported.volume()), exported.bucket(), root.child(exported.bucket()),
                    wanted)) {
                return false;
            }
        }
        return true;
    }

    private boolean addEntries(ExportedFile directory, long cookie, Bitmap wanted) {
        int limit = Math.clamp((end - out.position()) / (ENTRY_BYTES + ATTRIBUTE_BYTES * wanted.size()), 1,
                FileLimits.PAGE_ENTRIES);
        DirectoryPage page = directory.volume().directories().list(directory.user(), directory.inode(), cookie, limit);
        directory.see(page.directory());
        Bitmap shown = page.directory().allows(directory.user(), FileInfo.EXECUTE)
                ? wanted
                : wanted.and(WITHOUT_SEARCH);
        for (DirectoryEntry entry : page.entries()) {
            if (!add(entry.cookie(), entry.name(), directory.beside(entry.file()), shown)) {
                return false;
            }
        }
        return page.isLast();
    }

    /** Says whether the entry fitted. */
    private boolean add(long cookie, String name, ExportedFile file, Bitmap wanted) {
        int start = out.position();
        out.writeBoolean(true).writeLong(cookie).writeString(name);
        compound.services().attributes().write(file, wanted, compound.minorVersion(), out);
        if (out.position() > end) {
            out.truncate(start);
            return false;
        }
        isEmpty = false;
        return true;
    }
}
