/** Growing volumes. */
@NullMarked
package dev.dbops.expand;

import org.jspecify.annotations.NullMarked;
