/** S3's operations as calls of the store: the router, and one class for each family. */
@NullMarked
package io.skerry.s3.operation;

import org.jspecify.annotations.NullMarked;
