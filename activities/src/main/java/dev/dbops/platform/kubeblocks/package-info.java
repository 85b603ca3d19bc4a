/** Clusters that KubeBlocks 0.7, 0.9 or 1.0 runs. What differs between them is behind {@code Release}. */
@NullMarked
package dev.dbops.platform.kubeblocks;

import org.jspecify.annotations.NullMarked;
