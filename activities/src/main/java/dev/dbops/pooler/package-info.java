/** Pauses PgBouncer while the primary switches over or restarts. */
@NullMarked
package dev.dbops.pooler;

import org.jspecify.annotations.NullMarked;
