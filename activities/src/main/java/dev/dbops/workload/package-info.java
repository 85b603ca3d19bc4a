/** Reads and changes StatefulSets and Deployments, whether or not an operator created them. */
@NullMarked
package dev.dbops.workload;

import org.jspecify.annotations.NullMarked;
