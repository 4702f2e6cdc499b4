package io.skerry.benchmarks.nfs;

import java.io.InterruptedIOException;
import java.util.BitSet;

/** The slots of a session. A request takes the lowest that is free, and waits if the server wants no more in use. */
final class SlotTable {
    /** The highest is the highest slot in use, this one included. */
    record Slot(int number, int sequence, int highest) {}

    private final int[] sequences;
    private final BitSet busy = new BitSet();
    private int highestAllowed;

    SlotTable(int slots) {
        sequences = new int[slots];
        highestAllowed = slots - 1;
    }

    synchronized Slot take() throws InterruptedIOException {
        try {
            while (busy.nextClearBit(0) > highestAllowed) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while waiting for a slot");
        }
        int number = busy.nextClearBit(0);
        busy.set(number);
        return new Slot(number, ++sequences[number], busy.length() - 1);
    }

    /** Takes the highest slot that the server would like to see from now on. */
    synchronized void release(Slot slot, int target) {
        busy.clear(slot.number());
        highestAllowed = Math.clamp(target, 0, sequences.length - 1);
        notifyAll();
    }
}
