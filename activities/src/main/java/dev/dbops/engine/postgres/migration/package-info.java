/** Moves a PostgreSQL into another cluster by logical replication, and keeps the way back. */
@NullMarked
package dev.dbops.engine.postgres.migration;

import org.jspecify.annotations.NullMarked;
