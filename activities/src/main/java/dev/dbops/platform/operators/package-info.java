/** Support for the Zalando, Crunchy, spotahome and OT-container-kit operators. dbops reads their workloads, never their custom resources. */
@NullMarked
package dev.dbops.platform.operators;

import org.jspecify.annotations.NullMarked;
