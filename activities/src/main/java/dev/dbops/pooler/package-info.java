/** Holds PgBouncer's clients while a primary moves or restarts. */
@NullMarked
package dev.dbops.pooler;

import org.jspecify.annotations.NullMarked;
