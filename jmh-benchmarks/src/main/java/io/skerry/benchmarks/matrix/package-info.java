/** Every protocol under every load, beside other servers. {@code tools/matrix} runs it. */
@NullMarked
package io.skerry.benchmarks.matrix;

import org.jspecify.annotations.NullMarked;
