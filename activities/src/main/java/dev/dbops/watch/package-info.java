/** What the watchers of {@code worker --watch} share. */
@NullMarked
package dev.dbops.watch;

import org.jspecify.annotations.NullMarked;
