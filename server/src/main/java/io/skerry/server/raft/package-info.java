/** Replicated groups: a Ratis log in front of a RocksDB, with batching and exactly-once commands. */
@NullMarked
package io.skerry.server.raft;

import org.jspecify.annotations.NullMarked;
