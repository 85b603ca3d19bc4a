/** Clusters run by KubeBlocks 0.7, 0.9 or 1.0. {@code Release} hides the differences between the versions. */
@NullMarked
package dev.dbops.platform.kubeblocks;

import org.jspecify.annotations.NullMarked;
