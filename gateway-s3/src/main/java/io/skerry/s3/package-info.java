/** The S3 gateway. It translates HTTP requests into calls of a {@link io.skerry.api.Store}, and stores nothing. */
@NullMarked
package io.skerry.s3;

import org.jspecify.annotations.NullMarked;
