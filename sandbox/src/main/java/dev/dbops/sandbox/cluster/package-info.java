/** What lives behind the simulated API: controllers, a kubelet and a make-believe database. */
@NullMarked
package dev.dbops.sandbox.cluster;

import org.jspecify.annotations.NullMarked;
