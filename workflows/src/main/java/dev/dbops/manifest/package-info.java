/** Records in Kubernetes which manifests (operations requested in a file) have run, because Temporal deletes old workflows. */
@NullMarked
package dev.dbops.manifest;

import org.jspecify.annotations.NullMarked;
