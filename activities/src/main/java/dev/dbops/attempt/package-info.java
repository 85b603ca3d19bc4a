/** What every attempt at an activity shares: heartbeats, waiting, and telling passing faults from permanent ones. */
@NullMarked
package dev.dbops.attempt;

import org.jspecify.annotations.NullMarked;
