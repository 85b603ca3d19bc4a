/** The observed state of a cluster, as plain records. */
@NullMarked
package dev.dbops.cluster;

import org.jspecify.annotations.NullMarked;
