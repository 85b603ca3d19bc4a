/** The workflow behind {@code dbops doctor}, in which a worker reports its version, configuration and missing RBAC permissions. */
@NullMarked
package dev.dbops.doctor;

import org.jspecify.annotations.NullMarked;
