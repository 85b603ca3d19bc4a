/** Who requested, approved or cancelled an operation, as Kubernetes authenticated them, and the RBAC permissions that they need. */
@NullMarked
package dev.dbops.identity;

import org.jspecify.annotations.NullMarked;
