/** Reads manifest files, and turns them into operation requests. Parsing and validation need no server. */
@NullMarked
package dev.dbops.starter.manifest;

import org.jspecify.annotations.NullMarked;
