/** Each cluster's queue, kept in a Lease. */
@NullMarked
package dev.dbops.activities.queue;

import org.jspecify.annotations.NullMarked;
