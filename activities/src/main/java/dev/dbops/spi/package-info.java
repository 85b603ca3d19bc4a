/**
 * The interfaces to implement to add a database or a platform.
 *
 * <p>For a database, start with {@link dev.dbops.spi.EngineKind}, which recognises it, and {@link
 * dev.dbops.spi.Engine}, which reports on it. For a way of deploying databases, such as an operator, start with {@link
 * dev.dbops.spi.Platform}. Then add one line to {@code Registry}.
 *
 * <p>All methods run inside Temporal activities, so these rules apply throughout:
 * <ul>
 * <li>Any call may be repeated. Read the current state first, and do nothing if the work is already done.
 * <li>Throw {@code Refusal} for a request that cannot work, and {@code PermanentFailure} if a retry cannot help. Throw
 * {@code IllegalStateException} for a transient error, which is retried.
 * <li>An {@code Obstacle} makes the operation refuse. A {@code Pending} makes it wait and call again.
 * <li>Messages and results are stored in the workflow history, so they must hold no secret and no row of data.
 * </ul>
 */
@NullMarked
package dev.dbops.spi;

import org.jspecify.annotations.NullMarked;
