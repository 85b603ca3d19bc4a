/** Nodes: the databases on them, whether their pods can be scheduled elsewhere, cordons, and the cordon watcher. */
@NullMarked
package dev.dbops.node;

import org.jspecify.annotations.NullMarked;
