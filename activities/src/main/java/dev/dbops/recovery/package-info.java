/** The activities that make a copy of a cluster, load a backup into it and check it, and the records of backups. */
@NullMarked
package dev.dbops.recovery;

import org.jspecify.annotations.NullMarked;
