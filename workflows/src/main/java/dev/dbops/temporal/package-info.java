/** How dbops processes connect to Temporal, call activities, and encode the data that they store in Temporal. */
@NullMarked
package dev.dbops.temporal;

import org.jspecify.annotations.NullMarked;
