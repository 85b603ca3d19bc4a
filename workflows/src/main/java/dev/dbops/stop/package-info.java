/** The stop and start operations, which scale a cluster to zero and back to its previous size. */
@NullMarked
package dev.dbops.stop;

import org.jspecify.annotations.NullMarked;
