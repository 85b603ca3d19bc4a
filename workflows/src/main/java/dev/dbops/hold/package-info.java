/** The things that can delay an operation: a person's approval, a start time or a maintenance window. */
@NullMarked
package dev.dbops.hold;

import org.jspecify.annotations.NullMarked;
