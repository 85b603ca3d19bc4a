package dev.dbops.kubernetes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * One file of RBAC rules in deploy/chart/rules. The chart grants them, and dbops doctor checks the same file.
 *
 * @param chartValue the Helm value that makes the chart grant them
 */
public record RbacRules(String file, String chartValue, boolean clusterScoped) {
    /** The rules that every worker needs. */
    public static final List<RbacRules> OWN = List.of(
            new RbacRules("operations", "rbac.create", false),
            new RbacRules("storage-classes", "rbac.storageClasses", true));

    /** For drains, and for switchovers to avoid cordoned nodes. Opt-in, because they reach beyond the databases. */
    public static final RbacRules NODES = new RbacRules("nodes", "rbac.nodes", true);

    /** Verbs on one resource. */
    public record Permission(String group, String resource, List<String> verbs) {
        /** As kubectl writes it: statefulsets.apps, pods/exec. */
        public String title() {
            return group.isEmpty() ? resource : resource.replaceFirst("/|$", "." + group + "$0");
        }
    }

    public List<Permission> permissions() {
        try (InputStream rules = requireNonNull(RbacRules.class.getResourceAsStream("rules/" + file + ".yaml"), file)) {
            return Stream.of(new YAMLMapper().readValue(rules, PolicyRule[].class))
                    .flatMap(rule -> rule.getApiGroups().stream()
                            .flatMap(group -> rule.getResources().stream()
                                    .map(resource -> new Permission(group, resource, rule.getVerbs()))))
                    .toList();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
