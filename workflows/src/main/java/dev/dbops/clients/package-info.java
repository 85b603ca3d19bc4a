/** Predicts and reports how an operation affects the clients that connect through PgBouncer. */
@NullMarked
package dev.dbops.clients;

import org.jspecify.annotations.NullMarked;
