package dev.dbops.hold;

import dev.dbops.identity.User;
import java.time.Instant;

/**
 * Records that a person approved an operation.
 *
 * @param of what the approval was for, such as "to start"
 * @param verified whether Kubernetes authenticated the approver; otherwise the name is only what a Temporal client claimed
 */
public record Approval(String by, Instant at, String of, boolean verified) {
    public String shownBy() {
        return User.shown(by, verified);
    }
}
