/** The command line. It talks only to Temporal. */
@NullMarked
package dev.dbops.starter;

import org.jspecify.annotations.NullMarked;
