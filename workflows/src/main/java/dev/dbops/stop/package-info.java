/** Stopping a cluster, and starting it again at the size it had. */
@NullMarked
package dev.dbops.stop;

import org.jspecify.annotations.NullMarked;
