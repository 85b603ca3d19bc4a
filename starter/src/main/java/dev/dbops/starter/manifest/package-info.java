/** Reads manifests from files and turns them into requests, with no server. */
@NullMarked
package dev.dbops.starter.manifest;

import org.jspecify.annotations.NullMarked;
