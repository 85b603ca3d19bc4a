/** A handover that runs as a Kubernetes Job. */
@NullMarked
package dev.dbops.engine.job;

import org.jspecify.annotations.NullMarked;
