package dev.dbops.starter.managementcenter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Holds;
import dev.dbops.managementcenter.CenterManifest;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.spec.LocalAdmin;
import dev.dbops.managementcenter.spec.ManagementCenterSpec;
import dev.dbops.managementcenter.spec.SpecReader;
import dev.dbops.managementcenter.spec.SpecRules;
import dev.dbops.operation.Options;
import dev.dbops.starter.manifest.Field;
import dev.dbops.starter.manifest.Manifest;
import dev.dbops.starter.manifest.ManifestKind;
import dev.dbops.starter.manifest.Metadata;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads a Hazelcast ManagementCenter manifest, and validates it with the same rules as the worker. */
public final class ManagementCenterKind implements ManifestKind {
    private static final int MAX_SPEC_LENGTH = 256 * 1024;

    /** Annotations that are dropped from a manifest, because they describe the old resource that it was exported from. */
    private static final Set<String> EXPORTED_ANNOTATIONS =
            Set.of("hazelcast.com/last-successful-spec", "kubectl.kubernetes.io/last-applied-configuration");

    @Override
    public String kind() {
        return "ManagementCenter";
    }

    @Override
    public List<String> apiVersions() {
        return List.of("hazelcast.com/v1alpha1");
    }

    @Override
    public Manifest read(Field document, Metadata metadata, Options defaults) {
        Holds holds = defaults.holds();
        if (holds.approval() != null || holds.at() != null || holds.window() != null) {
            throw document.error(
                    "a ManagementCenter is applied immediately, so --approval, --at and --window cannot be used");
        }
        document.get("metadata").get("name").required();
        Map<String, String> labels = document.get("metadata").get("labels").textMap();
        Map<String, String> annotations =
                document.get("metadata").get("annotations").textMap();
        annotations.keySet().removeAll(EXPORTED_ANNOTATIONS);
        Field given = document.get("spec");
        JsonNode tree = given.isPresent() ? given.toJson() : JsonNodeFactory.instance.objectNode();
        if ((tree.toString() + labels + annotations).length() > MAX_SPEC_LENGTH) {
            throw document.error("the spec, labels and annotations together exceed the limit of 256 KiB");
        }
        ManagementCenterSpec spec;
        try {
            spec = SpecReader.read(tree);
        } catch (Refusal unreadable) {
            throw refusal(document, List.of(String.valueOf(unreadable.getMessage())));
        }
        List<String> problems = SpecRules.problems(metadata.name(), annotations, spec);
        if (!problems.isEmpty()) {
            throw refusal(document, problems);
        }
        CenterRef center = new CenterRef(metadata.namespace(), metadata.name());
        CenterManifest manifest = new CenterManifest(center, labels, annotations, SpecReader.withoutNulls(tree), false);
        return new Manifest(List.of(new CenterTask(manifest, defaults.timeout())), notes(center, annotations, spec));
    }

    private static List<String> notes(CenterRef center, Map<String, String> annotations, ManagementCenterSpec spec) {
        if (LocalAdmin.isWanted(spec, annotations)) {
            return List.of(
                    "log in as %s, with the password from: kubectl get secret %s -n %s -o jsonpath='{.data.%s}' | base64 -d"
                            .formatted(
                                    LocalAdmin.USERNAME, center.name(), center.namespace(), LocalAdmin.PASSWORD_KEY));
        }
        return spec.ldap().isPresent()
                ? List.of()
                : List.of(
                        LocalAdmin.ANNOTATION
                                + " is 'none', so dbops creates no user; unless a login provider is already set up, Management Center's first visitor becomes administrator");
    }

    private static Refusal refusal(Field document, List<String> problems) {
        return new Refusal(problems.stream()
                .map(problem -> locate(document, problem).position() + ": " + problem)
                .collect(Collectors.joining("; ")));
    }

    /** Finds the field whose path starts the error message, or its nearest existing parent, so that the error can have a line number. */
    private static Field locate(Field document, String problem) {
        Field field = document;
        for (String step : problem.substring(0, problem.indexOf(':')).split("]?[.\\[]|]", -1)) {
            if (field.isMapping()) {
                field = field.get(step);
            } else if (field.isList() && step.matches("\\d+")) {
                field = field.items().get(Integer.parseInt(step));
            }
        }
        return field;
    }
}
