/** The migrate operation: a PostgreSQL is copied into another cluster, and its clients are moved there. */
@NullMarked
package dev.dbops.migrate;

import org.jspecify.annotations.NullMarked;
