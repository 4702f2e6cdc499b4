/** Background work that brings deleted space back: reaping, sweeping and compaction. */
@NullMarked
package io.skerry.server.upkeep;

import org.jspecify.annotations.NullMarked;
