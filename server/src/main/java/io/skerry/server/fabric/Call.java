package io.skerry.server.fabric;

import java.util.concurrent.CompletableFuture;

/** A request from its caller's thread to its answer. */
record Call(long id, Service service, Frame frame, long startNanos, long deadlineNanos,
        CompletableFuture<Message> reply) {}
