/** The one way to files, so that tests can cut the power, flip a bit or fill the disk. */
@NullMarked
package io.skerry.server.disk;

import org.jspecify.annotations.NullMarked;
