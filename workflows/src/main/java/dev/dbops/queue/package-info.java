/** One operation changes a cluster at a time, in order of arrival. */
@NullMarked
package dev.dbops.queue;

import org.jspecify.annotations.NullMarked;
