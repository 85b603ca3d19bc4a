/** Replacing every member. */
@NullMarked
package dev.dbops.restart;

import org.jspecify.annotations.NullMarked;
