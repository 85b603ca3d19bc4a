/** Runs all of dbops in one process, on an embedded Temporal and a simulated Kubernetes, for tests and the demo. */
@NullMarked
package dev.dbops.sandbox;

import org.jspecify.annotations.NullMarked;
