/** Posts approval requests and results to a webhook. */
@NullMarked
package dev.dbops.worker.notify;

import org.jspecify.annotations.NullMarked;
