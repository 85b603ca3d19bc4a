/** The base classes and shared flags of the verbs. */
@NullMarked
package dev.dbops.starter.command;

import org.jspecify.annotations.NullMarked;
