/** Code for PostgreSQL that is the same under Patroni, under an operator, or standalone. */
@NullMarked
package dev.dbops.engine.postgres;

import org.jspecify.annotations.NullMarked;
