package io.skerry.server.simulation;

/** What is counted, to show that the dangerous orders of events do come about. */
enum Event {
    WRITES_ACKNOWLEDGED,
    READS_JUDGED,
    REQUESTS_RECALLED,
    ENTRIES_REPEATED,
    WRITES_REFUSED_AS_TOO_OLD,
    STREAMS_ABANDONED,
    PIECES_FREED,
    SWAPS_TAKEN,
    SWAPS_OVERTAKEN,
    SWAPS_TOO_OLD,
    CODES_CHANGED,
    FILES_DEFRAGMENTED,
    SEGMENTS_DELETED,
    BUCKETS_MOVED,
    BUCKETS_DELETED,
    NODES_CRASHED,
    NODES_TAKEN_FOR_DEAD,
    NODES_LOST,
    NODES_DRAINED
}
