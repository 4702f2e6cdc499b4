/** Makes load and measures it, whatever the protocol and the server. */
@NullMarked
package io.skerry.benchmarks.load;

import org.jspecify.annotations.NullMarked;
