/** The Kubernetes client, and helpers that all platforms and engines share. */
@NullMarked
package dev.dbops.kubernetes;

import org.jspecify.annotations.NullMarked;
