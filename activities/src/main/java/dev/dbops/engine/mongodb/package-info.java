/** MongoDB replica sets: their votes, priorities and settings. */
@NullMarked
package dev.dbops.engine.mongodb;

import org.jspecify.annotations.NullMarked;
