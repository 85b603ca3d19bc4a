/** The exceptions for refused and failed operations, and helpers that find them inside Temporal's wrapper exceptions. */
@NullMarked
package dev.dbops.failure;

import org.jspecify.annotations.NullMarked;
