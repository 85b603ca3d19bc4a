/** Builds the Kubernetes objects that a ManagementCenter should have, from its spec and Secrets, without calling the API server. */
@NullMarked
package dev.dbops.managementcenter.desired;

import org.jspecify.annotations.NullMarked;
