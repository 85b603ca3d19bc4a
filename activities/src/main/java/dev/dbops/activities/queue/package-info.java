/** Each cluster's queue of operations, which is kept in a Kubernetes Lease. */
@NullMarked
package dev.dbops.activities.queue;

import org.jspecify.annotations.NullMarked;
