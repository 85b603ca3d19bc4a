/** The backup operation. Its TakeBackup step is in the {@code steps} package, since other operations use it for --backup-first. */
@NullMarked
package dev.dbops.backup;

import org.jspecify.annotations.NullMarked;
