/** Code that engines share, and the two generic engines: {@code ProfileEngine} and {@code RoleBlind}. */
@NullMarked
package dev.dbops.engine;

import org.jspecify.annotations.NullMarked;
