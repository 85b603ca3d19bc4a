/** A simulated Kubernetes API, which a real client reaches through an in-memory transport. */
@NullMarked
package dev.dbops.sandbox.api;

import org.jspecify.annotations.NullMarked;
