/** One cluster's part of a drain: its members leave a cordoned node. */
@NullMarked
package dev.dbops.evacuate;

import org.jspecify.annotations.NullMarked;
