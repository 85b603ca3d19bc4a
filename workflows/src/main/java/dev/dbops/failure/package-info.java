/** Refusals and failures, and how they pass through Temporal. */
@NullMarked
package dev.dbops.failure;

import org.jspecify.annotations.NullMarked;
