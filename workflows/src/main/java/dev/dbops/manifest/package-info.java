/** The record, in Kubernetes, of each manifest that has been applied. It outlasts Temporal's retention. */
@NullMarked
package dev.dbops.manifest;

import org.jspecify.annotations.NullMarked;
