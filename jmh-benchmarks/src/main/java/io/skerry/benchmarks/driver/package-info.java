/** Lean clients, since they share the cores with the server: they block, and reuse their buffers. */
@NullMarked
package io.skerry.benchmarks.driver;

import org.jspecify.annotations.NullMarked;
