/** Support for ManagementCenter manifests in {@code dbops apply} and {@code dbops validate}. */
@NullMarked
package dev.dbops.starter.managementcenter;

import org.jspecify.annotations.NullMarked;
