/** The classes of a ManagementCenter's spec, from which the CRD is generated, and the validation that needs no API server. */
@NullMarked
package dev.dbops.managementcenter.spec;

import org.jspecify.annotations.NullMarked;
