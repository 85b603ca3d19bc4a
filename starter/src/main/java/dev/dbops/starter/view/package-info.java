/** Output for people. */
@NullMarked
package dev.dbops.starter.view;

import org.jspecify.annotations.NullMarked;
