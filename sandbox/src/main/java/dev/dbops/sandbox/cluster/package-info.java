/** The simulated controllers, kubelet and database behind the simulated API. */
@NullMarked
package dev.dbops.sandbox.cluster;

import org.jspecify.annotations.NullMarked;
