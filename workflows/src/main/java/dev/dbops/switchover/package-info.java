/** The switchover operation, which makes another member the primary. */
@NullMarked
package dev.dbops.switchover;

import org.jspecify.annotations.NullMarked;
