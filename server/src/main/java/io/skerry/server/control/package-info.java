/** The control group's state machine: the cluster, its tenants, access keys and the names of its buckets. */
@NullMarked
package io.skerry.server.control;

import org.jspecify.annotations.NullMarked;
