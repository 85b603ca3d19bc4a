package dev.dbops.starter.manifest;

import com.google.common.base.Splitter;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.starter.client.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Reads a KubeBlocks OpsRequest. Its namespace and name become the operation's id, so a manifest that is applied twice runs only once. */
public final class OpsRequestKind implements ManifestKind {
    private static final String ACCEPT = "dbops.dev/accept";
    private static final String REQUIRE_HOLD = "dbops.dev/require-pooler-hold";
    private static final Set<String> FINAL_PHASES = Set.of("Succeed", "Failed", "Cancelled", "Aborted");

    @Override
    public String kind() {
        return "OpsRequest";
    }

    @Override
    public List<String> apiVersions() {
        return Arrays.stream(OpsApi.values()).map(api -> api.apiVersion).toList();
    }

    @Override
    public Manifest read(Field document, Metadata metadata, Options defaults) {
        String phase = document.get("status").get("phase").optionalText().orElse("");
        if (FINAL_PHASES.contains(phase)) {
            return new Manifest(List.of(), List.of("skipped: its status.phase is " + phase));
        }
        Field annotations = document.get("metadata").get("annotations");
        for (String key : annotations.keys()) {
            if (key.endsWith("kubeblocks.io/dependent-on-successful-ops")) {
                annotations.get(key).unsupported("dependencies between requests; put them in order in one file");
            }
        }
        Field spec = document.get("spec").required();
        OpsType type = OpsType.of(spec.get("type"));
        OpsApi api = document.get("apiVersion").text().equals(OpsApi.APPS.apiVersion) ? OpsApi.APPS : OpsApi.OPERATIONS;
        Options options =
                withAccepted(annotations.get(ACCEPT), withPoolerHold(annotations.get(REQUIRE_HOLD), defaults));
        List<OperationRequest> requests = type.read(OpsSpec.read(api, spec, metadata.namespace(), options));
        requests.forEach(request -> spec.check(request::validate));

        String first = metadata.generated() ? Temporal.newId(metadata.toString()) : metadata.toString();
        List<Task> tasks = new ArrayList<>();
        for (OperationRequest request : requests) {
            String id = tasks.isEmpty() ? first : first + "/" + (tasks.size() + 1);
            document.get("metadata").get("name").check(() -> Temporal.requireId(id));
            tasks.add(new OperationTask(id, request, !metadata.generated()));
        }
        List<String> notes = new ArrayList<>(type.ignoredSections(spec, requests));
        notes.addAll(notes(spec, phase));
        return new Manifest(tasks, notes);
    }

    private static Options withPoolerHold(Field annotation, Options defaults) {
        return switch (annotation.optionalText().orElse("false")) {
            case "true" -> defaults.withRequirePoolerHold(true);
            case "false" -> defaults;
            default -> throw annotation.error("must be \"true\" or \"false\"");
        };
    }

    /** Adds the risks that the user accepts to the options. The dbops.dev/accept annotation lists their hazard codes, separated by commas or spaces. */
    private static Options withAccepted(Field annotation, Options defaults) {
        List<String> codes = new ArrayList<>(defaults.accept());
        Splitter.onPattern("[,\\s]+")
                .omitEmptyStrings()
                .split(annotation.optionalText().orElse(""))
                .forEach(codes::add);
        Options options = defaults.withAccept(codes);
        annotation.check(options::validate);
        return options;
    }

    private static List<String> notes(Field spec, String phase) {
        List<String> notes = new ArrayList<>();
        for (String ttl : List.of("ttlSecondsAfterSucceed", "ttlSecondsAfterUnsuccessfulCompletion")) {
            if (spec.get(ttl).optionalCount().orElse(0) > 0) {
                notes.add(
                        "spec." + ttl
                                + " is ignored: dbops creates no OpsRequest object to delete, and Temporal's retention decides how long the run is kept");
            }
        }
        if (spec.get("force").flag()) {
            notes.add(
                    "spec.force only makes dbops wait longer for a cluster phase that allows the operation. The operation keeps its place in the queue"
                            + " (use 'dbops cancel' on an earlier operation), and hazards must still be accepted with the annotation "
                            + ACCEPT);
        }
        if (!phase.isEmpty()) {
            notes.add("its status.phase is " + phase
                    + "; if KubeBlocks is still running this OpsRequest, the operation will run twice");
        }
        return notes;
    }
}
