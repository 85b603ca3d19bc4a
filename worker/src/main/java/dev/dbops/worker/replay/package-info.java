/** Checks that this build can continue the runs that another build started. */
@NullMarked
package dev.dbops.worker.replay;

import org.jspecify.annotations.NullMarked;
