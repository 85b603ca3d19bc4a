/** Support for MongoDB replica sets: switchover, scaling, rebuilds and settings. */
@NullMarked
package dev.dbops.engine.mongodb;

import org.jspecify.annotations.NullMarked;
