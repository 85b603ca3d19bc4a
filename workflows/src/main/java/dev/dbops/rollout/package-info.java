/** The rollout operation, which replaces the pods in a safe order after a deploy has changed the pod template. */
@NullMarked
package dev.dbops.rollout;

import org.jspecify.annotations.NullMarked;
