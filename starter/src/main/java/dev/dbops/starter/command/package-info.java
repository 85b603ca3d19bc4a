/** The base classes and shared flags of the subcommands. */
@NullMarked
package dev.dbops.starter.command;

import org.jspecify.annotations.NullMarked;
