package dev.dbops.starter.manifest;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.starter.client.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** KubeBlocks' OpsRequest. Its namespace and name make the operation's id, so applying it twice runs it once. */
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
        annotations.keys().stream()
                .filter(key -> key.endsWith("kubeblocks.io/dependent-on-successful-ops"))
                .forEach(key -> annotations
                        .get(key)
                        .unsupported("dependencies between requests; put them in order in one file"));

        Field spec = document.get("spec").required();
        OpsType type = OpsType.of(spec.get("type"));
        OpsApi api = document.get("apiVersion").text().equals(OpsApi.APPS.apiVersion) ? OpsApi.APPS : OpsApi.OPERATIONS;
        List<OperationRequest> requests = type.read(OpsSpec.read(
                api,
                spec,
                metadata.namespace(),
                accepting(annotations.get(ACCEPT), holding(annotations.get(REQUIRE_HOLD), defaults))));
        requests.forEach(request -> spec.checked(() -> {
            request.validate();
            return request;
        }));

        String first = metadata.generated() ? Temporal.newId(metadata.toString()) : metadata.toString();
        List<Task> tasks = new ArrayList<>();
        for (OperationRequest request : requests) {
            String id = tasks.isEmpty() ? first : first + "/" + (tasks.size() + 1);
            tasks.add(new OperationTask(
                    document.get("metadata").get("name").checked(() -> Temporal.requireId(id)),
                    request,
                    !metadata.generated()));
        }
        return new Manifest(
                tasks,
                Stream.concat(type.notesOnLeftovers(spec, requests).stream(), notes(spec, phase).stream())
                        .toList());
    }

    private static Options holding(Field annotation, Options defaults) {
        return switch (annotation.optionalText().orElse("false")) {
            case "true" -> defaults.withRequirePoolerHold(true);
            case "false" -> defaults;
            default -> throw annotation.error("must be \"true\" or \"false\"");
        };
    }

    /** The annotation lists hazard codes, with commas or spaces between them. */
    private static Options accepting(Field annotation, Options defaults) {
        Stream<String> codes = annotation.optionalText().stream()
                .flatMap(Pattern.compile("[,\\s]+")::splitAsStream)
                .filter(code -> !code.isEmpty());
        Options options = defaults.withAccept(
                Stream.concat(defaults.accept().stream(), codes).toList());
        return annotation.checked(() -> {
            options.validate();
            return options;
        });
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
        if (spec.get("force").flag()) {
            notes.add("spec.force only makes it wait longer for a phase that allows it: it keeps its place in the queue"
                    + " (dbops cancel ends an operation ahead of it), and a hazard still needs the annotation "
                    + ACCEPT);
        }
        if (!phase.isEmpty()) {
            notes.add("its status.phase is " + phase + "; if KubeBlocks is still running it, it will be done twice");
        }
        return notes;
    }
}
