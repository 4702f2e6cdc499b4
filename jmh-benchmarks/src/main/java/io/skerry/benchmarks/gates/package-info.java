/** What {@code mvn -Pbench verify} runs: the suites and a brief matrix, held to {@code gates.txt}. */
@NullMarked
package io.skerry.benchmarks.gates;

import org.jspecify.annotations.NullMarked;
