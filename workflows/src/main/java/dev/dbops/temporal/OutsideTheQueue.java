package dev.dbops.temporal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Marks an activity that does not change the database, so a run may call it from anywhere in the queue. The worker starts any other
 * activity only after checking that the run is at the front.
 */
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target(ElementType.METHOD)
public @interface OutsideTheQueue {}
