/** The permissions that a worker needs, and the check that it has them. */
@NullMarked
package dev.dbops.activities.doctor;

import org.jspecify.annotations.NullMarked;
