package io.skerry.server.endpoint;

import java.util.function.Supplier;

/** What the connections of one endpoint share. {@code host} refuses with UNAVAILABLE while the node starts. */
record Switchboard(Supplier<Host> host, Workers workers, Budgets budgets, Operations operations,
        NativeMetrics metrics) {}
