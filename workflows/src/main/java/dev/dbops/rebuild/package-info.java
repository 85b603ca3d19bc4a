/** The rebuild operation: a replica's data is discarded and copied afresh. */
@NullMarked
package dev.dbops.rebuild;

import org.jspecify.annotations.NullMarked;
