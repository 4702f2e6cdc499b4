/** Who may do what: grants, ownership, and the limits of a key. */
@NullMarked
package io.skerry.api.access;

import org.jspecify.annotations.NullMarked;
