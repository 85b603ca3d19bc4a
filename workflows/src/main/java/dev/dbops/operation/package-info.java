/** The requests, options and statuses that all operations share, and that client programs use. */
@NullMarked
package dev.dbops.operation;

import org.jspecify.annotations.NullMarked;
