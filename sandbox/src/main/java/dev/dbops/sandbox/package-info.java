/** The whole of dbops in one process, on an embedded Temporal and a simulated Kubernetes. */
@NullMarked
package dev.dbops.sandbox;

import org.jspecify.annotations.NullMarked;
