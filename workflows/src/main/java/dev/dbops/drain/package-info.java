/** Implements 'dbops drain', which cordons a node and runs one child operation for each cluster that has members on the node. */
@NullMarked
package dev.dbops.drain;

import org.jspecify.annotations.NullMarked;
