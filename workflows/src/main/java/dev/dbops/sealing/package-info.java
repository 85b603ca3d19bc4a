/** Brings free text to a worker through Temporal, whose history cannot read it. */
@NullMarked
package dev.dbops.sealing;

import org.jspecify.annotations.NullMarked;
