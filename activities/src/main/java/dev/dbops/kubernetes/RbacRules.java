package dev.dbops.kubernetes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * One file of RBAC rules in deploy/chart/rules. The Helm chart grants the rules, and dbops doctor checks the same file.
 *
 * @param chartValue the Helm value that makes the chart grant the rules
 */
public record RbacRules(String file, String chartValue, boolean clusterScoped) {
    /** The RBAC rules that every worker needs, whichever operators are installed. */
    public static final List<RbacRules> OWN = List.of(
            new RbacRules("operations", "rbac.create", false),
            new RbacRules("storage-classes", "rbac.storageClasses", true));

    /** The RBAC rules for draining nodes, and for avoiding cordoned nodes in a switchover. Opt-in, because they affect more than the databases. */
    public static final RbacRules NODES = new RbacRules("nodes", "rbac.nodes", true);

    /** The RBAC rules for creating and deleting the clusters of a restore, a drill or a migration. Opt-in. */
    public static final RbacRules COPIES = new RbacRules("copies", "copies.enabled", false);

    public static final RbacRules COPY_VOLUMES = new RbacRules("copy-volumes", "copies.retainedVolumes", true);

    /** The RBAC verbs that the worker needs on one API resource. */
    public record Permission(String group, String resource, List<String> verbs) {
        /** Returns the resource's name as kubectl writes it, such as statefulsets.apps or pods/exec. */
        public String title() {
            return group.isEmpty() ? resource : resource.replaceFirst("/|$", "." + group + "$0");
        }

        /** Asks with a SelfSubjectAccessReview, so that the answer is right for any authorizer. An empty namespace means all. */
        public boolean isGranted(KubernetesClient api, String verb, String namespace) {
            String[] parts = resource.split("/", 2);
            SelfSubjectAccessReview review = new SelfSubjectAccessReviewBuilder()
                    .withNewSpec()
                    .withNewResourceAttributes()
                    .withNamespace(namespace)
                    .withGroup(group)
                    .withResource(parts[0])
                    .withSubresource(parts.length > 1 ? parts[1] : "")
                    .withVerb(verb)
                    .endResourceAttributes()
                    .endSpec()
                    .build();
            return api.authorization()
                    .v1()
                    .selfSubjectAccessReview()
                    .create(review)
                    .getStatus()
                    .getAllowed();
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
