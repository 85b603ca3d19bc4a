/** Every cluster at a glance, a page at a time. */
@NullMarked
package dev.dbops.inventory;

import org.jspecify.annotations.NullMarked;
