/** Redis or Valkey, with or without Sentinel. */
@NullMarked
package dev.dbops.engine.sentinel;

import org.jspecify.annotations.NullMarked;
