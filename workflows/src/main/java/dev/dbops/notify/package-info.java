/** Delivers webhook notifications, each in its own Temporal workflow, so that no operation waits for the webhook. */
@NullMarked
package dev.dbops.notify;

import org.jspecify.annotations.NullMarked;
