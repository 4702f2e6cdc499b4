/** Reads and writes the small subset of XML that S3's documents use. */
@NullMarked
package io.skerry.s3.xml;

import org.jspecify.annotations.NullMarked;
