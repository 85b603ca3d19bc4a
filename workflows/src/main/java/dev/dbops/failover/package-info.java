/** The failover operation, which promotes a replica when the primary is gone, and later lets the fenced members rejoin. */
@NullMarked
package dev.dbops.failover;

import org.jspecify.annotations.NullMarked;
