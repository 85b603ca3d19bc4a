/** Support for CloudNativePG. dbops writes changes to the Cluster resource, and reads the members' health from PostgreSQL itself. */
@NullMarked
package dev.dbops.platform.cloudnativepg;

import org.jspecify.annotations.NullMarked;
