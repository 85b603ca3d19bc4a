/** The lists of supported databases, operators and workflows. Other packages use them only through interfaces. */
@NullMarked
package dev.dbops.registry;

import org.jspecify.annotations.NullMarked;
