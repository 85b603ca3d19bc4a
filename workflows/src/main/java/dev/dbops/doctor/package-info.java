/** What a worker reports of itself for {@code dbops doctor}. */
@NullMarked
package dev.dbops.doctor;

import org.jspecify.annotations.NullMarked;
