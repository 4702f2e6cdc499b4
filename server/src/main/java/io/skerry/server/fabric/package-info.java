/** Calls between the nodes of a cluster, over mutual TLS. */
@NullMarked
package io.skerry.server.fabric;

import org.jspecify.annotations.NullMarked;
