/** The interfaces that a database or a platform implements. */
@NullMarked
package dev.dbops.spi;

import org.jspecify.annotations.NullMarked;
