/** etcd: its leader, its quorum and its membership. */
@NullMarked
package dev.dbops.engine.etcd;

import org.jspecify.annotations.NullMarked;
