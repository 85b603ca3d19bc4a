/** The lifecycle that all operations share, and their common request and status. */
@NullMarked
package dev.dbops.operation;

import org.jspecify.annotations.NullMarked;
