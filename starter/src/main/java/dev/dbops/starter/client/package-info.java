/** Starting, finding and following operations in Temporal. */
@NullMarked
package dev.dbops.starter.client;

import org.jspecify.annotations.NullMarked;
