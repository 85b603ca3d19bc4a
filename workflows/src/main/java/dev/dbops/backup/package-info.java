/** The backup operation. Its step is in {@code steps}, since any operation may start with a backup. */
@NullMarked
package dev.dbops.backup;

import org.jspecify.annotations.NullMarked;
