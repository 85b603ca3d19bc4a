/** How every dbops process finds Temporal and encodes what it stores there. */
@NullMarked
package dev.dbops.temporal;

import org.jspecify.annotations.NullMarked;
