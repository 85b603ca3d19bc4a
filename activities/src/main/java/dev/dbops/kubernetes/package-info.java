/** The Kubernetes client, and helpers for pods, patches, exec and logs that the rest of dbops shares. */
@NullMarked
package dev.dbops.kubernetes;

import org.jspecify.annotations.NullMarked;
