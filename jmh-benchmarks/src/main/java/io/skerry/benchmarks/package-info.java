/** JMH suites for the parts of the data path. {@code docs/performance.md} says how to run them. */
@NullMarked
package io.skerry.benchmarks;

import org.jspecify.annotations.NullMarked;
