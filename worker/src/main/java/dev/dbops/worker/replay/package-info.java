/** Checks that this build of dbops can continue the Temporal workflows that another build started. */
@NullMarked
package dev.dbops.worker.replay;

import org.jspecify.annotations.NullMarked;
