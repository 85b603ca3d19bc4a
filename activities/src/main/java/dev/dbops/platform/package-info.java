/** Finds a database cluster and reads its state, whether it runs as plain workloads or under an operator. */
@NullMarked
package dev.dbops.platform;

import org.jspecify.annotations.NullMarked;
