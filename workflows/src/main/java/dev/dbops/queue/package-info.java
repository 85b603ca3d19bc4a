/** A cluster's queue, which lets one operation at a time change it. */
@NullMarked
package dev.dbops.queue;

import org.jspecify.annotations.NullMarked;
