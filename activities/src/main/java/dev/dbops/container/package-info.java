/** Reads a container's spec: which program it runs, and with which flags. */
@NullMarked
package dev.dbops.container;

import org.jspecify.annotations.NullMarked;
