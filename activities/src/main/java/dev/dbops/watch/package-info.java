/** Shared code for "dbops worker --watch", which starts operations when a node is cordoned or a StatefulSet changes. */
@NullMarked
package dev.dbops.watch;

import org.jspecify.annotations.NullMarked;
