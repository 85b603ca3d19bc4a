/** Draining a node: it is cordoned, and each cluster on it gets an operation of its own. */
@NullMarked
package dev.dbops.drain;

import org.jspecify.annotations.NullMarked;
