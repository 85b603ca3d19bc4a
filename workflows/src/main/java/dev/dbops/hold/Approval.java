package dev.dbops.hold;

import java.time.Instant;

/**
 * An approval that was given.
 *
 * @param by as the approver stated it; nothing verifies it
 * @param of completes "approval ...", such as "to start"
 */
public record Approval(String by, Instant at, String of) {}
