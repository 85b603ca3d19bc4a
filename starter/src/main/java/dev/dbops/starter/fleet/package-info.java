/** Starting and following fleet rollouts. */
@NullMarked
package dev.dbops.starter.fleet;

import org.jspecify.annotations.NullMarked;
