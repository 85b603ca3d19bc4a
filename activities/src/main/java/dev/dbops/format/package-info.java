/** Reads and edits configuration files, changing nothing but the setting that was asked for. */
@NullMarked
package dev.dbops.format;

import org.jspecify.annotations.NullMarked;
