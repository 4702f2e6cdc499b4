package io.skerry.server.pieces;

import io.skerry.server.crypto.Sealer;
import java.util.ArrayDeque;
import java.util.Deque;

/** Reusable arrays of a sealed frame's size. */
public final class Frames {
    private static final int KEPT = 1024;

    /** A stack, so that the frame taken next is the one most likely to be in a CPU cache. */
    private final Deque<byte[]> spare = new ArrayDeque<>();

    public byte[] take() {
        byte[] frame;
        synchronized (spare) {
            frame = spare.poll();
        }
        return frame != null ? frame : new byte[Sealer.SEALED_FRAME_BYTES];
    }

    public void give(byte[] frame) {
        synchronized (spare) {
            if (spare.size() < KEPT) {
                spare.push(frame);
            }
        }
    }
}
