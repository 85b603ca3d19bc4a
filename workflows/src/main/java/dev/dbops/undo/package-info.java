/** Records what an operation changed, so that 'dbops undo' can change it back. */
@NullMarked
package dev.dbops.undo;

import org.jspecify.annotations.NullMarked;
