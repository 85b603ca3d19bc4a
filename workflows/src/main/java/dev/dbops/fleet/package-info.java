/** One operation, rolled out over many clusters. */
@NullMarked
package dev.dbops.fleet;

import org.jspecify.annotations.NullMarked;
