package dev.dbops.lifecycle;

import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Approver;
import dev.dbops.hold.Hold;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.Identities;
import dev.dbops.identity.Permission;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Rights;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.CancellationScope;
import java.util.List;

/** Decides whose approval counts. Any Temporal client can send the signal, so the workflow checks even what the webhook has checked. */
record Approvers(Progress progress) {
    /** Returns whether the approval counts. If it does not, the status says why, and the operation keeps waiting. */
    boolean accepts(Approver approver, Hold hold) {
        try {
            check(approver, hold);
            return true;
        } catch (Refusal | ActivityFailure failure) {
            CancellationScope.throwCanceled();
            progress.warn("an approval in the name of " + approver.by() + " was ignored: " + Failures.message(failure));
            progress.publish();
            return false;
        }
    }

    private void check(Approver approver, Hold hold) {
        hold.requireSecondPerson(approver.by());
        Attestation attestation = approver.attestation();
        if (attestation != null) {
            OperationStatus status = progress.status();
            String fleet = approver.wholeFleet() ? status.fleet() : null;
            Identities.verify(
                    attestation,
                    fleet == null
                            ? Attestation.approvalOf(status.id(), hold.since())
                            : Attestation.approvalOfFleet(fleet));
            Identities.authorize(
                    attestation.user(),
                    List.of(Permission.onDatabase(Rights.APPROVE, status.namespace(), status.cluster())));
        } else if (progress.origin.attestation() != null) {
            throw new Refusal(
                    "the operation was requested through Kubernetes, so it must be approved through Kubernetes");
        } else if (hold.notBy() != null && approver.equals(Approver.UNNAMED)) {
            throw new Refusal("the cluster demands a second person, so the signal must name one");
        }
    }
}
