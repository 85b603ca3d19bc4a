/** The worker process that carries out operations, and the subcommands that start it. */
@NullMarked
package dev.dbops.worker;

import org.jspecify.annotations.NullMarked;
