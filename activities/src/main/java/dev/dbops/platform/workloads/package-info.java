/** Plain StatefulSets and Deployments. */
@NullMarked
package dev.dbops.platform.workloads;

import org.jspecify.annotations.NullMarked;
