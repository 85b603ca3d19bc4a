package dev.dbops.worker.access;

import static java.util.Objects.requireNonNull;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.IdentityActivities;
import dev.dbops.identity.Permission;
import dev.dbops.identity.User;
import dev.dbops.operation.Origin;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.ContinueAsNewInitiator;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.history.v1.WorkflowExecutionStartedEventAttributes;
import io.temporal.client.WorkflowClient;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Verifies the names on a run. A worker without a {@link Verifier} takes plain names as they are, and refuses signed ones, as it cannot check them. */
public final class LiveIdentityActivities implements IdentityActivities {
    private final WorkflowClient temporal;
    private volatile @Nullable Verifier verifier;

    public LiveIdentityActivities(WorkflowClient temporal) {
        this.temporal = temporal;
    }

    public void use(Verifier installed) {
        verifier = installed;
    }

    @Override
    public boolean verifyRequester(@Nullable Attestation requester, boolean changes) {
        if (requester == null) {
            if (changes && required()) {
                throw new Refusal(
                        "this worker changes nothing for a run that was started directly in Temporal (--require-operations);"
                                + " create an Operation resource, or run dbops with a kubeconfig and no TEMPORAL_* setting");
            }
            return false;
        }
        Verifier installed = verifier();
        HistoryEvent first = firstEvent();
        if (startedByOurWorkflow(first.getWorkflowExecutionStartedEventAttributes())) {
            return true;
        } else if (!installed
                .runs()
                .covers(requester, requireNonNull(Heartbeat.info().getWorkflowId()), first)) {
            throw new Refusal(
                    "the signature on the requester's name is not valid for this run; submit it again through Kubernetes."
                            + " If the signing key was lost, create the schedules again");
        }
        RunSignatures.resourceOf(requester).ifPresent(resource -> {
            if (!installed.unfinished().test(resource.get(0), resource.get(1))) {
                throw new Refusal("the Operation " + String.join("/", resource)
                        + " has ended or is gone, and runs only once; create a new one");
            }
        });
        return true;
    }

    @Override
    public void verifySignature(Attestation attestation) {
        if (!verifier().runs().signer().signed(attestation, "")) {
            throw new Refusal("its signature is not valid");
        }
    }

    @Override
    public void authorize(User user, List<Permission> permissions) {
        verifier().authorizer().require(user, permissions);
    }

    /** Refuses the calling activity's run under --require-operations unless it is signed. For workflows that do not verify themselves. */
    void requireSignedIfDemanded() {
        if (required()) {
            var memo = firstEvent().getWorkflowExecutionStartedEventAttributes().getMemo();
            verifyRequester(Origin.in(memo.getFieldsMap()).attestation(), true);
        }
    }

    private boolean required() {
        return verifier != null && verifier.required();
    }

    private Verifier verifier() {
        if (verifier == null) {
            throw new Refusal(
                    "this worker cannot check a name that Kubernetes authenticated, because it was started without --service;"
                            + " give all workers on the task queue the same flags");
        }
        return verifier;
    }

    /** A fleet run or a drain passes on an attestation only after verifying it. No client can start a child workflow or continue one as new. */
    private static boolean startedByOurWorkflow(WorkflowExecutionStartedEventAttributes start) {
        boolean repeatedByTemporal = start.getInitiator() == ContinueAsNewInitiator.CONTINUE_AS_NEW_INITIATOR_RETRY
                || start.getInitiator() == ContinueAsNewInitiator.CONTINUE_AS_NEW_INITIATOR_CRON_SCHEDULE;
        return start.hasParentWorkflowExecution()
                || (!start.getContinuedExecutionRunId().isEmpty() && !repeatedByTemporal);
    }

    private HistoryEvent firstEvent() {
        WorkflowExecution run = WorkflowExecution.newBuilder()
                .setWorkflowId(Heartbeat.info().getWorkflowId())
                .setRunId(Heartbeat.runId().orElseThrow())
                .build();
        return new Runs(temporal).firstEvent(run);
    }
}
