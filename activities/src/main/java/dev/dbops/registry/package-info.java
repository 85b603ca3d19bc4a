/** The lists of engines, platforms and workflows. No other package refers to a specific engine or platform. */
@NullMarked
package dev.dbops.registry;

import org.jspecify.annotations.NullMarked;
