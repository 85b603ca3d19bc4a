/** Reaches an installed dbops through the Kubernetes API server. It yields an ordinary Temporal client, so the verbs do not know the difference. */
@NullMarked
package dev.dbops.starter.kubernetes;

import org.jspecify.annotations.NullMarked;
