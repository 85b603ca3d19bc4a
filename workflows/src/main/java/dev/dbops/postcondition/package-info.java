/** Checks that a cluster ended as requested, and still has its data. */
@NullMarked
package dev.dbops.postcondition;

import org.jspecify.annotations.NullMarked;
