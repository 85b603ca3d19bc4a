/** Changes to configuration files and settings, and access to the pods that mount those files. */
@NullMarked
package dev.dbops.configuration;

import org.jspecify.annotations.NullMarked;
