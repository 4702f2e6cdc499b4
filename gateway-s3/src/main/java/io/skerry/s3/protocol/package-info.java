/** S3's vocabulary: its errors, and how it spells addresses, queries, ranges, ETags and checksums. */
@NullMarked
package io.skerry.s3.protocol;

import org.jspecify.annotations.NullMarked;
