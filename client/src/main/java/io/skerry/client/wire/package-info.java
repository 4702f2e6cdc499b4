/**
 * The native protocol's frames, handshake and messages, which client and node share. See docs/native-protocol.md. It is
 * no part of the SDK, and may change in any release.
 */
@NullMarked
package io.skerry.client.wire;

import org.jspecify.annotations.NullMarked;
