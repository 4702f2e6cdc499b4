/** Signatures: who sent a request, and whether each chunk of its body came from them. */
@NullMarked
package io.skerry.s3.auth;

import org.jspecify.annotations.NullMarked;
