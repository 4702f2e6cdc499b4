/** What a node knows of its cluster, and the rules that say where pieces, votes and buckets belong. */
@NullMarked
package io.skerry.server.cluster;

import org.jspecify.annotations.NullMarked;
