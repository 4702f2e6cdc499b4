/** Request bodies: taking off their framing, and checking them against what was signed and declared. */
@NullMarked
package io.skerry.s3.body;

import org.jspecify.annotations.NullMarked;
