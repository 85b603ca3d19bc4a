/** Checks that this build can carry on the runs that another began. */
@NullMarked
package dev.dbops.worker.replay;

import org.jspecify.annotations.NullMarked;
