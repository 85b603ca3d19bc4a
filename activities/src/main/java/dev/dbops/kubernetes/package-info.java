/** The Kubernetes client, and what all platforms and engines need of it. */
@NullMarked
package dev.dbops.kubernetes;

import org.jspecify.annotations.NullMarked;
