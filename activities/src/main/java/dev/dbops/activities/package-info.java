/** The Temporal activities that carry out operations. Each reads the current state first, and writes only what is still missing. */
@NullMarked
package dev.dbops.activities;

import org.jspecify.annotations.NullMarked;
