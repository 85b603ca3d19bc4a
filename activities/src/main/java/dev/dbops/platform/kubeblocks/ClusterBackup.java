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
import dev.dbops.platform.Document;
import dev.dbops.platform.Kind;
import dev.dbops.platform.OperatorBackup;
import dev.dbops.spi.BackupMethod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Backup that uses one method of one of the Cluster's BackupPolicies.
 *
 * @param policy null to use the policy that has the method, or the default one if several do
 */
record ClusterBackup(
        ClusterObject object, Document found, @Nullable String policy, String method) implements OperatorBackup {
    static final String ADVICE = " or backuppolicy/NAME/METHOD, or give it spec.backup.method";
    private static final String GROUP = "dataprotection.kubeblocks.io";

    private static final Kind POLICY = new Kind(GROUP, "v1alpha1", "BackupPolicy");
    private static final Pattern CHOICE = Pattern.compile("backuppolicy/([^/]+)/([^/]+)");
    private static final Set<String> UNDER_WAY = Set.of("New", "InProgress", "Running");

    static Optional<BackupMethod> of(ClusterObject object, Document found, @Nullable String choice) {
        if (choice == null) {
            String method = found.text("/spec/backup/method");
            return method.isEmpty() ? Optional.empty() : Optional.of(new ClusterBackup(object, found, null, method));
        }
        Matcher named = CHOICE.matcher(choice);
        return named.matches()
                ? Optional.of(new ClusterBackup(object, found, named.group(1), named.group(2)))
                : Optional.empty();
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
    public KubernetesClient client() {
        return object.api();
    }

    @Override
    public Kind kind() {
        return new Kind(GROUP, "v1alpha1", "Backup");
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

    /** Ignores the Continuous Backup for point-in-time recovery, which is always Running. */
    @Override
    public boolean runs(Document backup) {
        return Pods.label(backup.resource(), ClusterNames.INSTANCE).equals(Optional.of(found.name()))
                && !Pods.label(backup.resource(), GROUP + "/backup-type").equals(Optional.of("Continuous"))
                && UNDER_WAY.contains(backup.text("/status/phase"));
    }

    @Override
    public Optional<String> failure(JsonNode status) {
        return status.path("phase").asText().equals("Failed")
                ? Optional.of(status.path("failureReason").asText("its operator gives no reason"))
                : Optional.empty();
    }

    private String choosePolicy() {
        List<Document> policies =
                POLICY.labelled(object.api(), cluster().namespace(), ClusterNames.INSTANCE + "=" + found.name());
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
            throw new Refusal("cannot tell which BackupPolicy of " + found.name() + " to use for the method " + method
                    + "; annotate the Cluster with " + BackupMethods.ANNOTATION + ", and one of: "
                    + Names.list(policies.stream()
                            .flatMap(each -> methods(each).map(name -> "backuppolicy/" + each.name() + "/" + name))
                            .toList()));
        }
        return chosen.get(0).name();
    }

    private static Stream<String> methods(Document policy) {
        return policy.at("/spec/backupMethods")
                .valueStream()
                .map(each -> each.path("name").asText());
    }
}
