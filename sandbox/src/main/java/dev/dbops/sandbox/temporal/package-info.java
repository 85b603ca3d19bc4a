/** Temporal's in-process test server, patched to behave like a real server where dbops depends on that. */
@NullMarked
package dev.dbops.sandbox.temporal;

import org.jspecify.annotations.NullMarked;
