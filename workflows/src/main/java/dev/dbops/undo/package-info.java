/** What an operation changed, and the request that changes it back. */
@NullMarked
package dev.dbops.undo;

import org.jspecify.annotations.NullMarked;
