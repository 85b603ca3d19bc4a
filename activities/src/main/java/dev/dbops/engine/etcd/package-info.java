/** Support for etcd: moving its leader, protecting its quorum, and changing its membership. */
@NullMarked
package dev.dbops.engine.etcd;

import org.jspecify.annotations.NullMarked;
