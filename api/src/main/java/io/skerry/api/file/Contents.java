package io.skerry.api.file;

import java.nio.ByteBuffer;

/**
 * The bytes of regular files. Other files are refused with IS_DIRECTORY or WRONG_TYPE, a negative offset with
 * INVALID_ARGUMENT, and a range past {@link FileLimits#FILE_BYTES} with TOO_LARGE. A file's owner may always read and
 * write it, since permission belongs to the open and not every protocol has one.
 */
public interface Contents {
    /** For a write that no {@link #fence} holds back. */
    long UNFENCED = -1;

    /** Fills the buffer, or as much of it as the file has. Sees this node's buffered writes, and all committed ones. */
    FileInfo read(User user, long inode, long offset, ByteBuffer into);

    /**
     * Consumes the bytes into this node's memory. They become durable, and visible through other nodes and as an
     * object, at the next {@link #commit} or within seconds.
     *
     * @param fence {@link #UNFENCED}, or what {@link FileInfo#fence} must be, or else FENCED
     */
    Written write(User user, long inode, long offset, ByteBuffer bytes, long fence);

    /**
     * Makes this node's buffered writes to a file durable. A write is safe only if a later commit returns the verifier
     * that it did; otherwise the caller must send it again. The verifier changes when a node restarts, and when it
     * drops bytes that another node has written over since they were buffered. A failure may leave the start of a write
     * done. Compare only those of one file.
     */
    Written commit(long inode);

    /** Consumes the bytes onto the end of the file, atomically among all nodes, and durably. */
    Change append(User user, long inode, ByteBuffer bytes);

    /** Makes a range a hole, durably, and leaves the size. A failure may leave the start of it done. */
    Change deallocate(User user, long inode, long offset, long length);

    /**
     * Copies a range, durably, by sharing its chunks. It stops at the end of the source, and returns how many bytes it
     * copied. Ranges that overlap within one file are INVALID_ARGUMENT. A failure may leave the start of it done.
     */
    long copy(User user, long from, long fromOffset, long to, long toOffset, long length);

    /** Where the data and the holes of a range are. It may stop early, after one run at least: ask again for the rest. */
    FileMap map(User user, long inode, long offset, long length);

    /**
     * Refuses from now on, on every node, the writes that name this value of {@link FileInfo#fence}, so that one which
     * a stalled node has yet to look at cannot land on newer bytes. Does nothing if the file has moved on from it.
     */
    FileInfo fence(long inode, long fence);
}
