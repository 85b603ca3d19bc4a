/** What {@code dbops worker --management-centers} adds to the worker. */
@NullMarked
package dev.dbops.worker.managementcenter;

import org.jspecify.annotations.NullMarked;
