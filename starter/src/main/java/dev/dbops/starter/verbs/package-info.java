/** One class for each subcommand of the command line. */
@NullMarked
package dev.dbops.starter.verbs;

import org.jspecify.annotations.NullMarked;
