/** Operators that dbops recognises by the workloads that they create. It never reads or writes their custom resources. */
@NullMarked
package dev.dbops.platform.operators;

import org.jspecify.annotations.NullMarked;
