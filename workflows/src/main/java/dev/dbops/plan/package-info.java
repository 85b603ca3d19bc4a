/** An operation's plan, the steps in the plan, and the context through which steps reach the running operation. */
@NullMarked
package dev.dbops.plan;

import org.jspecify.annotations.NullMarked;
