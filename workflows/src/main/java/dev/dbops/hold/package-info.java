/** What an operation may be made to wait for: a person, a time or a window. */
@NullMarked
package dev.dbops.hold;

import org.jspecify.annotations.NullMarked;
