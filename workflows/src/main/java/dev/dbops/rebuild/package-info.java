/** The rebuild operation: a replica's data is discarded and copied again from the primary. */
@NullMarked
package dev.dbops.rebuild;

import org.jspecify.annotations.NullMarked;
