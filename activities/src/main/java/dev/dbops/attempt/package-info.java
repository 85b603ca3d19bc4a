/** What every activity attempt shares: heartbeats, waits, and the classification of errors. */
@NullMarked
package dev.dbops.attempt;

import org.jspecify.annotations.NullMarked;
