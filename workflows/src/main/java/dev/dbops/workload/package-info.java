/** Changes to a component's desired state, whichever platform keeps it. */
@NullMarked
package dev.dbops.workload;

import org.jspecify.annotations.NullMarked;
