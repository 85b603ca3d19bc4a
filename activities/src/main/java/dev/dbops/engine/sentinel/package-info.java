/** Redis or Valkey, watched by Sentinels. */
@NullMarked
package dev.dbops.engine.sentinel;

import org.jspecify.annotations.NullMarked;
