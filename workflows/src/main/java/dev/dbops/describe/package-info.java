/** The {@code dbops describe} command, which reports a cluster's state and changes nothing. */
@NullMarked
package dev.dbops.describe;

import org.jspecify.annotations.NullMarked;
