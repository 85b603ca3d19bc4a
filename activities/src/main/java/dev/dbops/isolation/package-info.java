/** Turns a cluster's definition into the manifests of a copy that cannot touch it, and that nothing takes for part of it. */
@NullMarked
package dev.dbops.isolation;

import org.jspecify.annotations.NullMarked;
