/** Describes each type of operation: its request class, its workflow, when it may start, and how to undo it. */
@NullMarked
package dev.dbops.definition;

import org.jspecify.annotations.NullMarked;
