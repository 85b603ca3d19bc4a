/** The checks of {@code dbops doctor}. */
@NullMarked
package dev.dbops.starter.doctor;

import org.jspecify.annotations.NullMarked;
