/** The expand operation, which enlarges PVCs. */
@NullMarked
package dev.dbops.expand;

import org.jspecify.annotations.NullMarked;
