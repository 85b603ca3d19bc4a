/** The long-running process, and its verbs. */
@NullMarked
package dev.dbops.worker;

import org.jspecify.annotations.NullMarked;
