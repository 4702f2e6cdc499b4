package io.skerry.nfs.v4.operation;

import io.skerry.api.gateway.FileHost;
import io.skerry.nfs.common.Gate;
import io.skerry.nfs.common.Handles;
import io.skerry.nfs.common.NfsMetrics;
import io.skerry.nfs.v4.attribute.AttributeWriter;
import io.skerry.nfs.v4.state.Clients;
import io.skerry.nfs.v4.state.Devices;
import java.time.Duration;

/** What the operations of all compounds share. */
public record Services(FileHost host, Handles handles, Gate gate, Duration lease, Clients clients, Devices devices,
        AttributeWriter attributes, NfsMetrics metrics) {}
