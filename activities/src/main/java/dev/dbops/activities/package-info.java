/** The activities of the operations: each observes, compares, then writes. */
@NullMarked
package dev.dbops.activities;

import org.jspecify.annotations.NullMarked;
