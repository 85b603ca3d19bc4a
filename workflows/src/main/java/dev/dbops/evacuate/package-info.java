/** The part of {@code dbops drain} that moves one cluster's members off a cordoned node. */
@NullMarked
package dev.dbops.evacuate;

import org.jspecify.annotations.NullMarked;
