/** Delivers a notice to the webhook, in a workflow of its own so that no operation waits for it. */
@NullMarked
package dev.dbops.notify;

import org.jspecify.annotations.NullMarked;
