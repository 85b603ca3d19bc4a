/** Code shared by all platforms: finding a cluster and taking a snapshot of it. */
@NullMarked
package dev.dbops.platform;

import org.jspecify.annotations.NullMarked;
