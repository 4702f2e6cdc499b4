/** The {@code skerry} command, and the only place where a node and its gateways are wired together. */
@NullMarked
package io.skerry.cli;

import org.jspecify.annotations.NullMarked;
