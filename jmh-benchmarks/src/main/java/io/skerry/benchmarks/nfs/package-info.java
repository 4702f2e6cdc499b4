/** NFS clients after RFC 1813, 8881 and 8435. They share no code with the gateway, and so none of its mistakes. */
@NullMarked
package io.skerry.benchmarks.nfs;

import org.jspecify.annotations.NullMarked;
