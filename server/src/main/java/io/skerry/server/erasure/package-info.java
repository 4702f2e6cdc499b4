/** Reed-Solomon coding, which docs/fabric.md defines. */
@NullMarked
package io.skerry.server.erasure;

import org.jspecify.annotations.NullMarked;
