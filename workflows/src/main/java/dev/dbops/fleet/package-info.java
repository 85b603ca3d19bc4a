/** Implements 'dbops fleet', which runs one operation on every cluster that matches a label selector. */
@NullMarked
package dev.dbops.fleet;

import org.jspecify.annotations.NullMarked;
