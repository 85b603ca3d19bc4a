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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes a KubeBlocks Backup with one method of one of the Cluster's BackupPolicies.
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
        ObjectNode spec = JsonNodeFactory.instance.objectNode();
        spec.put("backupPolicyName", choosePolicy()).put("backupMethod", method);
        String retention = found.text("/spec/backup/retentionPeriod");
        return retention.isEmpty() ? spec : spec.put("retentionPeriod", retention);
    }

    /** Whether the Backup is this cluster's and is in progress. Ignores the Continuous Backup for point-in-time recovery, which never ends. */
    @Override
    public boolean runs(Document backup) {
        return owns(backup)
                && !Pods.hasLabel(backup.resource(), GROUP + "/backup-type", "Continuous")
                && UNDER_WAY.contains(backup.text("/status/phase"));
    }

    @Override
    public boolean owns(Document backup) {
        return Pods.hasLabel(backup.resource(), ClusterNames.INSTANCE, found.name());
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
        List<Document> chosen = new ArrayList<>(policies);
        chosen.removeIf(each -> (policy != null && !each.name().equals(policy))
                || !methods(each).contains(method));
        if (chosen.size() != 1) {
            chosen.removeIf(each -> !Pods.hasAnnotation(each.resource(), GROUP + "/is-default-policy", "true"));
        }
        if (chosen.size() != 1) {
            List<String> choices = new ArrayList<>();
            policies.forEach(
                    each -> methods(each).forEach(name -> choices.add("backuppolicy/" + each.name() + "/" + name)));
            throw new Refusal("cannot tell which BackupPolicy of " + found.name() + " to use for the method " + method
                    + "; annotate the Cluster with " + BackupMethods.ANNOTATION + " set to one of: "
                    + Names.list(choices));
        }
        return chosen.get(0).name();
    }

    private static List<String> methods(Document policy) {
        return Document.names(policy.at("/spec/backupMethods"));
    }
}
