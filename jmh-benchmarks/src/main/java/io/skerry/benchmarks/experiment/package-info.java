/** Long measurements of one node: as it grows, and beside its own upkeep. */
@NullMarked
package io.skerry.benchmarks.experiment;

import org.jspecify.annotations.NullMarked;
