package dev.dbops.worker.access;

import dev.dbops.failure.Refusal;
import dev.dbops.hold.Hold;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.Permission;
import dev.dbops.identity.User;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Rights;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks and signs a user's approval or cancellation of an operation, whether it came by kubectl or by the dbops command. */
public record Decisions(Signer signer, Authorizer authorizer) {
    public Attestation approval(User user, OperationStatus status) {
        Hold hold = status.hold();
        if (hold == null || !status.awaitsApproval()) {
            throw new Refusal(
                    status.id() + " is not waiting for approval; it is " + status.phase() + ": " + status.message());
        }
        hold.requireSecondPerson(user.name());
        authorizer.require(user, List.of(Permission.onDatabase(Rights.APPROVE, status.namespace(), status.cluster())));
        return signer.sign(user, Attestation.approvalOf(status.id(), hold.since()));
    }

    public Attestation approvalOfFleet(User user, String id, @Nullable String requester, List<Permission> needed) {
        if (user.name().equals(requester)) {
            throw new Refusal(requester + " requested " + id + ", so someone else must approve it");
        }
        authorizer.require(user, needed);
        return signer.sign(user, Attestation.approvalOfFleet(id));
    }

    public Attestation cancellation(User user, String id, List<Permission> needed) {
        authorizer.require(user, needed);
        return signer.sign(user, Attestation.cancellationOf(id));
    }
}
