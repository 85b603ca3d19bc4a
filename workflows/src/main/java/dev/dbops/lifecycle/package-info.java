/** The stages that every operation goes through: validation, queueing, planning, running the steps, and rolling them back. */
@NullMarked
package dev.dbops.lifecycle;

import org.jspecify.annotations.NullMarked;
