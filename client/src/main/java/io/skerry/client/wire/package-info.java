/** The native protocol's frames, handshake and messages, which client and node share. See docs/native-protocol.md. */
@NullMarked
package io.skerry.client.wire;

import org.jspecify.annotations.NullMarked;
