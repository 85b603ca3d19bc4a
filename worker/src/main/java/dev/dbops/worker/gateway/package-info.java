/** Lets the command line use Temporal through the Kubernetes API server, as the user whom Kubernetes authenticated. */
@NullMarked
package dev.dbops.worker.gateway;

import org.jspecify.annotations.NullMarked;
