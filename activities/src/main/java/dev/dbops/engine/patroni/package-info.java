/** PostgreSQL under Patroni. */
@NullMarked
package dev.dbops.engine.patroni;

import org.jspecify.annotations.NullMarked;
