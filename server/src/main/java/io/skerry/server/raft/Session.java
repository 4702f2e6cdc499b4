package io.skerry.server.raft;

import io.skerry.server.codec.Id;

/** One life of a node. {@code boot} grows with each start, so requests of different lives are never confused. */
public record Session(Id node, long boot) {}
