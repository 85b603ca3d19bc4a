/** The per-cluster queue that lets only one operation at a time change a cluster. */
@NullMarked
package dev.dbops.queue;

import org.jspecify.annotations.NullMarked;
