/** A component's workload and pods, as platforms read them and engines use them. */
@NullMarked
package dev.dbops.component;

import org.jspecify.annotations.NullMarked;
