/** Nodes: who is on one, whether they could go elsewhere, cordons, and the watch for them. */
@NullMarked
package dev.dbops.node;

import org.jspecify.annotations.NullMarked;
