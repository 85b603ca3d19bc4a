/** Resize and upgrade: changing the pod template, then the pods in a safe order. */
@NullMarked
package dev.dbops.template;

import org.jspecify.annotations.NullMarked;
