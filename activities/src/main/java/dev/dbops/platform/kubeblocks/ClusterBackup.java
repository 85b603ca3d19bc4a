package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.BackupMethods;
import dev.dbops.platform.ClusterNames;
import dev.dbops.platform.OperatorBackup;
import dev.dbops.spi.BackupMethod;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Backup by one method of one of the Cluster's BackupPolicies.
 *
 * @param policy null for the one that has the method, or the default among several
 */
record ClusterBackup(
        ClusterObject object, Document found, @Nullable String policy, String method) implements OperatorBackup {
    static final String ADVICE = " or backuppolicy/NAME/METHOD, or give it spec.backup.method";
    private static final String GROUP = "dataprotection.kubeblocks.io";
    private static final Kind BACKUP = new Kind(GROUP, "v1alpha1", "Backup");
    private static final Kind POLICY = new Kind(GROUP, "v1alpha1", "BackupPolicy");
    private static final Pattern CHOICE = Pattern.compile("backuppolicy/([^/]+)/([^/]+)");
    private static final Set<String> UNDER_WAY = Set.of("New", "InProgress", "Running");

    static Optional<BackupMethod> of(ClusterObject object, Document found, @Nullable String choice) {
        return choice == null
                ? Optional.of(found.text("/spec/backup/method"))
                        .filter(method -> !method.isEmpty())
                        .map(method -> new ClusterBackup(object, found, null, method))
                : Optional.of(CHOICE.matcher(choice))
                        .filter(Matcher::matches)
                        .map(named -> new ClusterBackup(object, found, named.group(1), named.group(2)));
    }

    @Override
    public String title() {
        return "KubeBlocks' method " + method;
    }

    @Override
    public ClusterRef cluster() {
        return object.ref();
    }

    @Override
    public String apiVersion() {
        return GROUP + "/" + BACKUP.version();
    }

    @Override
    public NonNamespaceOperation<
                    GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            backups() {
        return BACKUP.in(object.api(), cluster().namespace());
    }

    @Override
    public Map<String, String> labels() {
        return Map.of(ClusterNames.INSTANCE, found.name());
    }

    @Override
    public JsonNode spec() {
        ObjectNode spec = JsonNodeFactory.instance
                .objectNode()
                .put("backupPolicyName", choosePolicy())
                .put("backupMethod", method);
        String retention = found.text("/spec/backup/retentionPeriod");
        return retention.isEmpty() ? spec : spec.put("retentionPeriod", retention);
    }

    /** The Backup that ships the log for point-in-time recovery is Running for ever. */
    @Override
    public boolean runs(GenericKubernetesResource backup, JsonNode json) {
        return Pods.label(backup, ClusterNames.INSTANCE).equals(Optional.of(found.name()))
                && !Pods.label(backup, GROUP + "/backup-type").equals(Optional.of("Continuous"))
                && UNDER_WAY.contains(json.at("/status/phase").asText());
    }

    @Override
    public Optional<String> failure(JsonNode status) {
        return Optional.of(status.path("phase").asText())
                .filter("Failed"::equals)
                .map(phase -> status.path("failureReason").asText("its operator gives no reason"));
    }

    private String choosePolicy() {
        List<Document> policies =
                POLICY
                        .labelled(object.api(), cluster().namespace(), ClusterNames.INSTANCE + "=" + found.name())
                        .stream()
                        .map(Document::of)
                        .toList();
        List<Document> fitting = policies.stream()
                .filter(each -> (policy == null || each.name().equals(policy))
                        && methods(each).anyMatch(method::equals))
                .toList();
        List<Document> chosen = fitting.size() == 1
                ? fitting
                : fitting.stream()
                        .filter(each -> Pods.annotation(each.resource(), GROUP + "/is-default-policy")
                                .equals(Optional.of("true")))
                        .toList();
        if (chosen.size() != 1) {
            throw new Refusal("cannot tell how to back " + found.name() + " up by the method " + method
                    + "; annotate the Cluster with " + BackupMethods.ANNOTATION + ", and one of: "
                    + Names.list(policies.stream()
                            .flatMap(each -> methods(each).map(name -> "backuppolicy/" + each.name() + "/" + name))
                            .toList()));
        }
        return chosen.get(0).name();
    }

    private static Stream<String> methods(Document policy) {
        return Document.items(policy.at("/spec/backupMethods"))
                .map(each -> each.path("name").asText());
    }
}
