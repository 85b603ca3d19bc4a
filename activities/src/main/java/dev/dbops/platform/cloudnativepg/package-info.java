/** CloudNativePG. The Cluster holds the desired state, the operator creates the pods, and their health is read from PostgreSQL. */
@NullMarked
package dev.dbops.platform.cloudnativepg;

import org.jspecify.annotations.NullMarked;
