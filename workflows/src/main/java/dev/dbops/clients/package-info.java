/** What a plan does to PgBouncer's clients. */
@NullMarked
package dev.dbops.clients;

import org.jspecify.annotations.NullMarked;
