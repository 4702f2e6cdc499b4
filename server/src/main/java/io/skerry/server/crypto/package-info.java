/** Keys, and the sealing of data and secrets with AES-256-GCM. */
@NullMarked
package io.skerry.server.crypto;

import org.jspecify.annotations.NullMarked;
