/** The two ways in which work ends early, and how they cross Temporal. */
@NullMarked
package dev.dbops.failure;

import org.jspecify.annotations.NullMarked;
