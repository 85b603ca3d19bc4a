/** What a database says of its members, and how it hands over. */
@NullMarked
package dev.dbops.engine;

import org.jspecify.annotations.NullMarked;
