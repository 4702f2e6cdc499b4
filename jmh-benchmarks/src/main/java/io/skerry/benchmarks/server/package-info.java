/** Starts the servers that are measured, on loopback, and ends them. */
@NullMarked
package io.skerry.benchmarks.server;

import org.jspecify.annotations.NullMarked;
