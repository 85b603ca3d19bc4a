/** What every operation goes through: admission, planning, running the steps, and rolling them back. */
@NullMarked
package dev.dbops.lifecycle;

import org.jspecify.annotations.NullMarked;
