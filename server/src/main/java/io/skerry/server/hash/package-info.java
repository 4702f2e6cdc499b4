/** MD5, which S3's ETags need, for several bodies at a time. */
@NullMarked
package io.skerry.server.hash;

import org.jspecify.annotations.NullMarked;
