/** The restart operation, which replaces the members' pods. */
@NullMarked
package dev.dbops.restart;

import org.jspecify.annotations.NullMarked;
