/** Support for databases that run as plain StatefulSets and Deployments, without an operator. */
@NullMarked
package dev.dbops.platform.workloads;

import org.jspecify.annotations.NullMarked;
