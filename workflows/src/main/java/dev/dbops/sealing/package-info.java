/** Encrypts (seals) free text in a request, so that a worker can read it but Temporal's history does not reveal it. */
@NullMarked
package dev.dbops.sealing;

import org.jspecify.annotations.NullMarked;
