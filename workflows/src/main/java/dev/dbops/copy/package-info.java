/** The steps that make an isolated new cluster in the image of another, for a restore, a drill or a migration. */
@NullMarked
package dev.dbops.copy;

import org.jspecify.annotations.NullMarked;
