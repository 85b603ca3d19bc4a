package dev.dbops.worker.resource;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.User;
import dev.dbops.manifest.ManifestActivities;
import dev.dbops.manifest.ManifestActivities.ManifestRun;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.operation.PlanKeys;
import dev.dbops.operation.StatusMemo;
import dev.dbops.operation.StatusPage;
import dev.dbops.reconfigure.ReconfigureRequest;
import dev.dbops.resource.OperationSpec;
import dev.dbops.sealing.Sealed;
import dev.dbops.sealing.Sealed.SealingKey;
import dev.dbops.sealing.SealingActivities;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import dev.dbops.time.Times;
import dev.dbops.worker.access.RunSignatures;
import dev.dbops.worker.access.Runs;
import dev.dbops.worker.access.Undos;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts the workflow of an Operation that has no status yet, unless it has run before. Safe to repeat, and for several workers to race. */
public record OperationStarter(
        Runs runs,
        String taskQueue,
        RunSignatures signatures,
        ManifestActivities manifests,
        SealingActivities sealing) {
    /** How far an Operation's creation may be from the webhook's stamp. An older stamp was copied onto it while no webhook was in place. */
    private static final Duration FRESH = Duration.ofMinutes(2);

    /** Returns the final status of an Operation that will not run, or empty if its workflow now exists. */
    Optional<OperationStatus> start(OperationResource operation) {
        try {
            Attestation requester = requester(operation);
            String subject = RunSignatures.subjectOf(operation.namespace(), operation.name(), operation.digest());
            if (isRunning(operation, subject)) {
                return Optional.empty();
            }
            OperationSpec spec = operation.spec();
            // A name from a file recurs, so a Lease records the run for longer than Temporal or this resource may last.
            boolean named = spec.commandLine() == null
                    && !operation.json().path("metadata").hasNonNull("generateName");
            // The Lease cannot be read in a namespace that is being deleted.
            ManifestRun earlier = named && !operation.deleted()
                    ? manifests.findManifestRun(operation.namespace(), operation.id())
                    : null;
            if (earlier != null) {
                return Optional.of(recorded(operation, earlier));
            } else if (operation.deleted()
                    || operation.annotation(OperationResource.CANCEL).isPresent()) {
                return Optional.of(ended(operation, Phase.CANCELLED, false, "cancelled before it started"));
            }
            requireOnTime(operation, spec.request().options().pickUpWithin());
            new Undos(runs).requireGenuine(spec.request());
            String manifest =
                    spec.commandLine() != null ? spec.commandLine().manifest() : named ? operation.digest() : null;
            startWorkflow(operation, spec, requester.user(), subject, manifest);
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(ended(operation, Phase.FAILED, true, String.valueOf(refusal.getMessage())));
        }
    }

    /** The workflow counts this limit from its own start, so the time that the resource waited for a worker is checked here. */
    private static void requireOnTime(OperationResource operation, @Nullable Duration limit) {
        Instant stamped = Instant.parse(operation.requester().path("at").asText());
        if (limit != null && stamped.plus(limit).isBefore(Instant.now())) {
            throw new Refusal(
                    "no worker picked up the request within " + Durations.format(limit) + "; submit it again");
        }
    }

    private Attestation requester(OperationResource operation) {
        return OperationResource.attestation(operation.requester().toString())
                .filter(claim -> signatures.signer().signed(claim, operation.digest()))
                .filter(claim -> Duration.between(claim.at(), operation.createdAt())
                                .abs()
                                .compareTo(FRESH)
                        < 0)
                .orElseThrow(
                        () -> new Refusal(
                                "this dbops' admission webhook did not check this Operation, or its spec was changed afterwards; create it again"));
    }

    /** Returns whether Temporal has this Operation's run, whether open or closed. Refuses if another request has the id. */
    private boolean isRunning(OperationResource operation, String subject) {
        var run = runs.describe(Runs.latest(operation.id())).orElse(null);
        if (run == null) {
            return false;
        }
        Attestation owner = Origin.in(run.getWorkflowExecutionInfo().getMemo().getFieldsMap())
                .attestation();
        if (owner == null
                || !owner.subject().equals(subject)
                || !run.getExecutionConfig().getTaskQueue().getName().equals(taskQueue)) {
            throw taken(operation);
        }
        return true;
    }

    private void startWorkflow(
            OperationResource operation, OperationSpec spec, User user, String subject, @Nullable String manifest) {
        OperationRequest request = sealed(spec.request());
        String type = request.type().workflowType();
        var input = Payloads.converter().toPayloads(request).orElseThrow();
        Attestation attestation = signatures.forRun(user, subject, type, operation.id(), input);

        Map<String, Object> memo = new HashMap<>(StatusMemo.entries(submitted(operation)));
        memo.putAll(new Origin(user.name(), null, null, manifest, attestation).memo());
        if (spec.commandLine() != null && spec.commandLine().confirmedPlan() != null) {
            memo.put(PlanKeys.CONFIRMED, spec.commandLine().confirmedPlan());
        }
        var start = runs.starting(taskQueue, type, operation.id(), input, memo);
        start.getUserMetadataBuilder()
                .setSummary(Payloads.converter()
                        .toPayload(StatusPage.escape(request.summary()))
                        .orElseThrow());
        try {
            runs.service().startWorkflowExecution(start.build());
        } catch (StatusRuntimeException failure) {
            if (failure.getStatus().getCode() != Status.Code.ALREADY_EXISTS || !isRunning(operation, subject)) {
                throw failure;
            }
        }
    }

    /** Encrypts any free text that the resource holds in the clear, to keep it out of Temporal's history. */
    private OperationRequest sealed(OperationRequest request) {
        if (!(request instanceof ReconfigureRequest reconfigure)) {
            return request;
        }
        ClusterRef cluster = request.target().ref();
        Supplier<SealingKey> key = Suppliers.memoize(() -> sealing.sealingKey(cluster))::get;
        return reconfigure.withFreeText(text -> Sealed.parse(text).isPresent()
                ? text
                : Sealed.of(text, key.get(), cluster.toString()).toString());
    }

    private static OperationStatus recorded(OperationResource operation, ManifestRun run) {
        if (!run.digest().equals(operation.digest())) {
            throw taken(operation);
        }
        String message = "it ran at " + Times.format(run.createdAt())
                + ", and does not run again; to repeat it, change metadata.name";
        return ended(operation, requireNonNullElse(run.phase(), Phase.FAILED), run.refused(), message);
    }

    private static Refusal taken(OperationResource operation) {
        String advice = operation.json().path("spec").has("commandLine")
                ? "choose another --id"
                : "give this Operation a new name";
        return new Refusal("the id " + operation.id() + " already belongs to another request; " + advice);
    }

    /** Returns the status of an Operation that ended with no workflow of its own. */
    private static OperationStatus ended(OperationResource operation, Phase phase, boolean refused, String message) {
        return submitted(operation).endedWithoutRunning(phase, message, refused, Instant.now());
    }

    private static OperationStatus submitted(OperationResource operation) {
        JsonNode spec = operation.json().path("spec");
        return OperationStatus.submitted(
                operation.id(),
                OperationType.ofWorkflowType(spec.path("type").asText())
                        .orElseThrow(() -> new PermanentFailure(
                                "this release has no operation " + spec.path("type") + "; upgrade the worker")),
                operation.namespace(),
                spec.path("cluster").asText(),
                spec.at("/options/dryRun").asBoolean(),
                operation.createdAt(),
                operation.requester().at("/user/name").textValue(),
                spec.at("/options/reason").textValue());
    }
}
