/** Temporal's in-process test server, brought closer to the real one where dbops depends on that. */
@NullMarked
package dev.dbops.sandbox.temporal;

import org.jspecify.annotations.NullMarked;
