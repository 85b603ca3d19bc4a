package dev.dbops.starter.manifest;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.starter.client.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** KubeBlocks' OpsRequest. Its namespace and name make the operation's id, so applying it twice runs it once. */
final class OpsRequestKind implements ManifestKind {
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
        annotations.keys().stream()
                .filter(key -> key.endsWith("kubeblocks.io/dependent-on-successful-ops"))
                .forEach(key -> annotations
                        .get(key)
                        .unsupported("dependencies between requests; put them in order in one file"));

        Field spec = document.get("spec").required();
        OpsType type = OpsType.of(spec.get("type"));
        OpsApi api = document.get("apiVersion").text().equals(OpsApi.APPS.apiVersion) ? OpsApi.APPS : OpsApi.OPERATIONS;
        List<OperationRequest> requests = type.read(OpsSpec.read(api, spec, metadata.namespace(), defaults));

        String first = metadata.generated() ? Temporal.newId(metadata.toString()) : metadata.toString();
        List<Task> tasks = new ArrayList<>();
        for (OperationRequest request : requests) {
            String id = tasks.isEmpty() ? first : first + "/" + (tasks.size() + 1);
            tasks.add(new OperationTask(
                    document.get("metadata").get("name").checked(() -> Temporal.requireId(id)), request));
        }
        return new Manifest(tasks, notes(spec, phase));
    }

    private static List<String> notes(Field spec, String phase) {
        List<String> notes = new ArrayList<>();
        for (String ttl : List.of("ttlSecondsAfterSucceed", "ttlSecondsAfterUnsuccessfulCompletion")) {
            if (spec.get(ttl).optionalCount().orElse(0) > 0) {
                notes.add(
                        "spec." + ttl
                                + " has nothing to delete: no OpsRequest is created, and Temporal's retention decides how long the run is kept");
            }
        }
        if (!phase.isEmpty()) {
            notes.add("its status.phase is " + phase + "; if KubeBlocks is still running it, it will be done twice");
        }
        return notes;
    }
}
