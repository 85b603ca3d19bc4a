/** Lists every cluster with its health, a page at a time. */
@NullMarked
package dev.dbops.inventory;

import org.jspecify.annotations.NullMarked;
