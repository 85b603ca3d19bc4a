package dev.dbops.temporal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Marks an activity that does not change the database, so a workflow may call it without waiting its turn in the cluster's queue. Before any
 * other activity, the worker checks that the calling workflow is first in the queue.
 */
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target(ElementType.METHOD)
public @interface OutsideTheQueue {}
