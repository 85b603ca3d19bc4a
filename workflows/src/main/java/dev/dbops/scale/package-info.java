/** The scale operation, which changes the number of members. */
@NullMarked
package dev.dbops.scale;

import org.jspecify.annotations.NullMarked;
