/** The resize and upgrade operations, which change the pod template and then replace the pods in a safe order. */
@NullMarked
package dev.dbops.template;

import org.jspecify.annotations.NullMarked;
