/** The restore operation, and the drill of {@code dbops backup --verify}. */
@NullMarked
package dev.dbops.restore;

import org.jspecify.annotations.NullMarked;
