/** Moving the primary. */
@NullMarked
package dev.dbops.switchover;

import org.jspecify.annotations.NullMarked;
