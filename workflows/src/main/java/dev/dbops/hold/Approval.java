package dev.dbops.hold;

import java.time.Instant;

/**
 * Records that a person approved an operation.
 *
 * @param by the name that the approver gave; dbops does not verify it
 * @param of what the approval was for, such as "to start"
 */
public record Approval(String by, Instant at, String of) {}
