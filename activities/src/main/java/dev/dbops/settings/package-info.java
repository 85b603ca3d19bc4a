/** Finds a component's settings, asks its database about them, stores them, and reads them back from its members. */
@NullMarked
package dev.dbops.settings;

import org.jspecify.annotations.NullMarked;
