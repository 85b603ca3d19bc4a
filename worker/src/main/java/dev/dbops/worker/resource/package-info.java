/** The Operation resource: its admission webhook, and the controller that starts its workflow and copies the status back. */
@NullMarked
package dev.dbops.worker.resource;

import org.jspecify.annotations.NullMarked;
