/** Plans and their steps: what a planner returns, and what a step may ask of the running operation. */
@NullMarked
package dev.dbops.plan;

import org.jspecify.annotations.NullMarked;
