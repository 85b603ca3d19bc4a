/** The describe command, which only reads. */
@NullMarked
package dev.dbops.describe;

import org.jspecify.annotations.NullMarked;
