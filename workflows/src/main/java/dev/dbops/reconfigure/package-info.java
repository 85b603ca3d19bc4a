/** Changing settings: store them, bring them into effect, read them back, and restore them on failure. */
@NullMarked
package dev.dbops.reconfigure;

import org.jspecify.annotations.NullMarked;
