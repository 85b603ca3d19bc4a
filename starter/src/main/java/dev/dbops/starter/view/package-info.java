/** Formats the command line's human-readable output. */
@NullMarked
package dev.dbops.starter.view;

import org.jspecify.annotations.NullMarked;
