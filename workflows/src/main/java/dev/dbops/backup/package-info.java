/** A backup by itself. The step is the lifecycle's, since any operation may begin with it. */
@NullMarked
package dev.dbops.backup;

import org.jspecify.annotations.NullMarked;
