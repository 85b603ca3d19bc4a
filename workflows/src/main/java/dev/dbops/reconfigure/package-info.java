/** The Reconfigure operation: stores settings, applies them, reads them back, and restores them on failure. */
@NullMarked
package dev.dbops.reconfigure;

import org.jspecify.annotations.NullMarked;
