package dev.dbops.worker.gateway;

import static com.google.common.base.Strings.emptyToNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.doctor.DoctorRequest;
import dev.dbops.drain.DrainRequest;
import dev.dbops.drain.DrainWorkflow;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.Checkpoint;
import dev.dbops.fleet.FleetProgress;
import dev.dbops.fleet.FleetRequest;
import dev.dbops.fleet.FleetTargetsWorkflow;
import dev.dbops.fleet.FleetWorkflow;
import dev.dbops.fleet.Selection;
import dev.dbops.identity.Permission;
import dev.dbops.inventory.ClustersRequest;
import dev.dbops.inventory.ClustersWorkflow;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.EncryptedManifest;
import dev.dbops.managementcenter.KeyWorkflow;
import dev.dbops.managementcenter.StoreWorkflow;
import dev.dbops.manifest.ManifestRecordWorkflow;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Rights;
import dev.dbops.operation.StatusMemo;
import dev.dbops.operation.Target;
import dev.dbops.sealing.CompareSealedWorkflow;
import dev.dbops.sealing.Sealed;
import dev.dbops.sealing.SealingKeyWorkflow;
import dev.dbops.temporal.Payloads;
import dev.dbops.worker.access.RunSignatures;
import dev.dbops.worker.access.Runs;
import dev.dbops.worker.access.Undos;
import io.grpc.Status;
import io.temporal.api.workflowservice.v1.StartWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.StartWorkflowExecutionResponse;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gateway's call that starts a workflow: a question such as describe, a dry run, a fleet run or a drain. Operations start from their resource. */
record StartCalls(Runs runs, String taskQueue, RunSignatures signatures, boolean managementCenters) {
    private static final Logger LOG = LoggerFactory.getLogger(StartCalls.class);
    private static final Set<String> OF_CENTERS = Set.of(KeyWorkflow.TYPE, StoreWorkflow.TYPE);

    StartWorkflowExecutionResponse start(Caller caller, StartWorkflowExecutionRequest request) {
        String type = request.getWorkflowType().getName();
        String id = request.getWorkflowId();
        if (id.contains("/")) {
            throw new Refusal("through Kubernetes, only an Operation's id may contain a slash; choose another --id");
        }
        var input = type.equals(FleetWorkflow.TYPE) ? checkedFleet(caller, request.getInput()) : request.getInput();
        Map<String, Object> memo = new HashMap<>();
        Optional<OperationRequest> operation = Inputs.operation(type, input);
        if (operation.isPresent()) {
            memo.putAll(StatusMemo.entries(checkedDryRun(caller, operation.get(), id)));
        } else if (!type.equals(FleetWorkflow.TYPE)) {
            authorize(caller, type, input);
        }
        memo.putAll(Origin.UNKNOWN
                .withAttestation(signatures.forRun(caller.user(), type, id, input))
                .memo());

        String queue = OF_CENTERS.contains(type) ? CenterRef.taskQueue(taskQueue) : taskQueue;
        var start = runs.starting(queue, type, id, input, memo)
                .setRequestId(request.getRequestId())
                .setUserMetadata(request.getUserMetadata());
        // A timeout would end a fleet run or a drain without its cleanup.
        if (type.equals(FleetWorkflow.TYPE)
                || (type.equals(DrainWorkflow.TYPE)
                        && !Inputs.argument(input, 0, DrainRequest.class)
                                .options()
                                .dryRun())) {
            LOG.info("{} starts {}", caller.user().name(), id);
        } else {
            start.setWorkflowExecutionTimeout(request.getWorkflowExecutionTimeout());
        }
        return runs.service().startWorkflowExecution(start.build());
    }

    static Permission onCenter(String verb, CenterRef center) {
        return new Permission(
                verb,
                "hazelcast.com",
                "managementcenters",
                center.namespace(),
                verb.equals("create") ? "" : center.name());
    }

    private static OperationStatus checkedDryRun(Caller caller, OperationRequest request, String id) {
        if (!request.options().dryRun()) {
            throw new Refusal("through Kubernetes, an operation is started by creating an Operation resource");
        }
        caller.require(Rights.toRun(request, false));
        Target target = request.target();
        return OperationStatus.submitted(
                id,
                request.type(),
                target.namespace(),
                target.cluster(),
                true,
                Instant.now(),
                caller.user().name(),
                request.options().reason());
    }

    /** Refuses the whole run if any of its operations would be refused for lack of a permission. Returns its input, in the caller's name. */
    private static io.temporal.api.common.v1.Payloads checkedFleet(
            Caller caller, io.temporal.api.common.v1.Payloads input) {
        FleetRequest request = Inputs.argument(input, 0, FleetRequest.class);
        Undos.requireNone(request.operation());
        Checkpoint given = Inputs.argument(input, 1, Checkpoint.class);
        if (given.targets().clusters().isEmpty()) {
            throw new Refusal("a fleet run needs at least one cluster");
        }
        caller.require(given.targets().clusters().stream()
                .flatMap(cluster -> Rights.toRun(request.operationFor(cluster), false).stream())
                .toList());
        Origin origin = new Origin(caller.user().name(), null, null, null);
        Checkpoint from = new Checkpoint(given.targets(), FleetProgress.NOT_BEGUN, origin, Instant.now())
                .confirming(given.confirmed());
        return input.toBuilder()
                .setPayloads(1, Payloads.converter().toPayload(from).orElseThrow())
                .build();
    }

    private void authorize(Caller caller, String type, io.temporal.api.common.v1.Payloads input) {
        String reconfigure = OperationType.RECONFIGURE.verb();
        switch (type) {
            case "Describe" -> caller.require(Rights.on(Inputs.argument(input, 0, ClusterRef.class), Rights.DESCRIBE));
            case "Doctor" ->
                caller.requireAnyAccess(
                        Inputs.argument(input, 0, DoctorRequest.class).namespace());
            case ClustersWorkflow.TYPE ->
                caller.requireAnyAccess(
                        Inputs.argument(input, 0, ClustersRequest.class).namespace());
            case FleetTargetsWorkflow.TYPE ->
                caller.requireOnOperations(
                        "list", Inputs.argument(input, 0, Selection.class).namespace());
            case DrainWorkflow.TYPE ->
                caller.require(Inputs.argument(input, 0, DrainRequest.class).cordonPermission());
            case SealingKeyWorkflow.TYPE ->
                caller.require(Rights.on(Inputs.argument(input, 0, ClusterRef.class), reconfigure));
            case CompareSealedWorkflow.TYPE -> {
                // The answer would let anyone test guesses at an encrypted value.
                CompareSealedWorkflow.Texts texts = Inputs.argument(input, 0, CompareSealedWorkflow.Texts.class);
                for (Sealed text : Iterables.concat(texts.first(), texts.second())) {
                    List<String> audience =
                            Splitter.on('/').splitToList(text.audience().replace(Sealed.ANY, ""));
                    caller.require(Lists.transform(
                            caller.scope(emptyToNull(audience.get(0))),
                            each -> Permission.onDatabase(reconfigure, each, audience.get(1))));
                }
            }
            case ManifestRecordWorkflow.TYPE -> {
                ManifestRecordWorkflow.Question question =
                        Inputs.argument(input, 0, ManifestRecordWorkflow.Question.class);
                caller.requireOnOperations(
                        question.unrecorded() == null ? "get" : "create", Names.requireNamespace(question.namespace()));
            }
            case KeyWorkflow.TYPE -> authorizeCenter(caller, Inputs.argument(input, 0, CenterRef.class));
            case StoreWorkflow.TYPE -> {
                EncryptedManifest manifest = Inputs.argument(input, 0, EncryptedManifest.class);
                authorizeCenter(caller, manifest.center());
                if (!manifest.taskQueue().matches(Pattern.quote(CenterRef.taskQueue(taskQueue)) + "-[-0-9a-f]{36}")) {
                    throw new Refusal("the manifest is encrypted for another installation's worker");
                }
            }
            default -> throw new Refusal("this type of workflow cannot be started through Kubernetes");
        }
    }

    private void authorizeCenter(Caller caller, CenterRef center) {
        if (!managementCenters) {
            throw Status.UNAVAILABLE
                    .withDescription(
                            "this dbops does not run Management Centers; set the chart's value managementCenters.enabled")
                    .asRuntimeException();
        }
        caller.require(List.of(onCenter("create", center), onCenter("patch", center)));
    }
}
