/** Finds the hazards of a plan from a snapshot of the cluster. It has no side effects. */
@NullMarked
package dev.dbops.hazard;

import org.jspecify.annotations.NullMarked;
