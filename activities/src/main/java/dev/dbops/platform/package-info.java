/** Where a cluster's desired state lives. */
@NullMarked
package dev.dbops.platform;

import org.jspecify.annotations.NullMarked;
