/** One class for each verb. */
@NullMarked
package dev.dbops.starter.verbs;

import org.jspecify.annotations.NullMarked;
