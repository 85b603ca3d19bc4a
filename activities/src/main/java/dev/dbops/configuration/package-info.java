/** Configuration files and settings, before and after a change, and the way into the pods that have them. */
@NullMarked
package dev.dbops.configuration;

import org.jspecify.annotations.NullMarked;
