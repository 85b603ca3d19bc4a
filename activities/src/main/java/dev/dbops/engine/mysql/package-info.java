/** Support for single-primary MySQL Group Replication: switchover, bootstrap, rebuilds by clone, and settings. */
@NullMarked
package dev.dbops.engine.mysql;

import org.jspecify.annotations.NullMarked;
