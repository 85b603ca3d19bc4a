/** Any database, described by the annotation dbops.dev/profile. */
@NullMarked
package dev.dbops.engine.profile;

import org.jspecify.annotations.NullMarked;
