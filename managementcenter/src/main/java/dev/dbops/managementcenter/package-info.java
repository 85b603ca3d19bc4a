/** Deploys Hazelcast Management Center from ManagementCenter resources, with one long-lived Temporal workflow for each resource. */
@NullMarked
package dev.dbops.managementcenter;

import org.jspecify.annotations.NullMarked;
