/** ManagementCenter as a kind that {@code apply} and {@code validate} read. */
@NullMarked
package dev.dbops.starter.managementcenter;

import org.jspecify.annotations.NullMarked;
