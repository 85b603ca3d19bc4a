/** Deadlines, and the parsing and formatting of durations, times and time zones. */
@NullMarked
package dev.dbops.time;

import org.jspecify.annotations.NullMarked;
