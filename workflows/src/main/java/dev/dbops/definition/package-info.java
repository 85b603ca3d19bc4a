/** The facts about each operation that the catalog lists. */
@NullMarked
package dev.dbops.definition;

import org.jspecify.annotations.NullMarked;
