/** Recurring operations, built on Temporal Schedules. */
@NullMarked
package dev.dbops.starter.schedule;

import org.jspecify.annotations.NullMarked;
