/** A look at a cluster that changes nothing. */
@NullMarked
package dev.dbops.describe;

import org.jspecify.annotations.NullMarked;
