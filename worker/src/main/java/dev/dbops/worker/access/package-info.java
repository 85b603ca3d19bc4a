/** Signs and verifies who is behind a run, and asks the API server what they may do. */
@NullMarked
package dev.dbops.worker.access;

import org.jspecify.annotations.NullMarked;
