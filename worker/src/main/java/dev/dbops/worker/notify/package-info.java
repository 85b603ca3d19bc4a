/** Tells people of approvals and results, through a webhook. */
@NullMarked
package dev.dbops.worker.notify;

import org.jspecify.annotations.NullMarked;
