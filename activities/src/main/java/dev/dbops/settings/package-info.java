/** Locates a component's settings, has its database check a change, stores it, and verifies it on the members. */
@NullMarked
package dev.dbops.settings;

import org.jspecify.annotations.NullMarked;
