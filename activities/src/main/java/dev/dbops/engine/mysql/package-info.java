/** MySQL Group Replication with a single primary: its group, its bootstrap, its clones and its settings. */
@NullMarked
package dev.dbops.engine.mysql;

import org.jspecify.annotations.NullMarked;
