package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Availability.Need;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Resources;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Document;
import dev.dbops.temporal.Payloads;
import dev.dbops.workload.RolloutHold;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A CloudNativePG Cluster resource. Its status lags behind the database and has no observedGeneration, so dbops never takes it as proof. */
record ClusterObject(GenericKubernetesResource resource, JsonNode spec, JsonNode status) {
    static final RolloutHold HOLD = new RolloutHold(RolloutHold.ANNOTATION, "strategy");
    static final String CONTAINER = "postgres";
    static final String HIBERNATION = "cnpg.io/hibernation";
    static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

    static final String HEALTHY = "Cluster in healthy state";
    static final String SWITCHING_OVER = "Switchover in progress";
    static final String RESTARTING_PRIMARY = "Primary instance is being restarted in-place";
    private static final String PRIMARY_AWAITS_USER = "Waiting for user action";
    private static final String STRATEGY = "primaryUpdateStrategy";
    private static final String SUPERVISED = "supervised";
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"");
    private static final Set<String> BUSY =
            Set.of("Setting up primary", "Upgrading Postgres major version", "Promoting to primary cluster");

    static ClusterObject of(HasMetadata resource) {
        GenericKubernetesResource cluster = (GenericKubernetesResource) resource;
        JsonNode json = Document.of(cluster).json();
        return new ClusterObject(cluster, json.path("spec"), json.path("status"));
    }

    static LabelSelector instancesOf(String cluster) {
        return new LabelSelector(List.of(), Map.of("cnpg.io/cluster", cluster, "cnpg.io/podRole", "instance"));
    }

    String name() {
        return Pods.name(resource);
    }

    String title() {
        return "Cluster " + name();
    }

    int instances() {
        return spec.path("instances").asInt(1);
    }

    /** Whether the Cluster has a single instance, in which case dbops cannot stop CloudNativePG from restarting the primary. */
    boolean lone() {
        return instances() == 1;
    }

    boolean hibernated() {
        return Pods.hasAnnotation(resource, HIBERNATION, "on");
    }

    String phase() {
        return status.path("phase").asText("not yet seen by its operator");
    }

    String primary() {
        return status.path("currentPrimary").asText();
    }

    String targetPrimary() {
        return status.path("targetPrimary").asText();
    }

    Optional<Pending> unfinishedSwitchover() {
        return primary().equals(targetPrimary())
                ? Optional.empty()
                : Pending.of("the operator is moving the primary away from " + primary());
    }

    /** Whether this Cluster replicates from another cluster, so that even its primary is in recovery. */
    boolean replicaCluster() {
        JsonNode replica = spec.path("replica");
        if (replica.hasNonNull("enabled")) {
            return replica.get("enabled").asBoolean();
        }
        String self = replica.path("self").asText(name());
        return replica.hasNonNull("primary") && !replica.get("primary").asText().equals(self);
    }

    /** Returns how many standbys a commit must wait for. It is 0 with dataDurability "preferred" or maxSyncReplicas, which skip a failed standby. */
    int synchronousStandbys() {
        JsonNode synchronous = spec.at("/postgresql/synchronous");
        return synchronous.path("dataDurability").asText().equals("preferred")
                ? 0
                : synchronous.path("number").asInt();
    }

    /** Whether the Cluster may archive WAL: it has barmanObjectStore or any enabled plugin, since a plugin can archive without isWALArchiver. */
    boolean mayArchive() {
        Stream<JsonNode> plugins = spec.path("plugins").valueStream();
        return spec.path("backup").hasNonNull("barmanObjectStore")
                || plugins.anyMatch(plugin -> plugin.path("enabled").asBoolean(true));
    }

    /** Returns the fenced instances, in which CloudNativePG keeps PostgreSQL stopped. The name "*" means all instances. */
    List<String> fenced() {
        return Pods.annotation(resource, "cnpg.io/fencedInstances").stream()
                .flatMap(names -> QUOTED.matcher(names).results())
                .map(name -> name.group(1))
                .toList();
    }

    /** Returns the reason that the Cluster cannot be scaled, or empty if it can. CloudNativePG scales only while all instances are Ready. */
    Optional<Obstacle> scalingObstacle(List<Pod> pods) {
        for (String name : Document.texts(status.path("instanceNames"))) {
            if (!hibernated() && pods.stream().noneMatch(pod -> Pods.name(pod).equals(name) && Pods.ready(pod))) {
                return Obstacle.of(name + " is not Ready, and until it is, the operator adds and removes no instance;"
                        + " fix it first, or replace it with dbops rebuild");
            }
        }
        return Optional.empty();
    }

    Map<String, String> parameters() {
        return Document.textsByKey(spec.at("/postgresql/parameters"));
    }

    String image() {
        return spec.path("imageName").asText(status.path("image").asText());
    }

    Template template() {
        Resources resources = Document.resources(spec.path("resources"));
        return new Template(List.of(new Template.ContainerSpec(CONTAINER, image(), resources)), null, List.of());
    }

    /** Reports a pending change while status.image differs from the spec, because CloudNativePG would still create pods from the old image. */
    Optional<Pending> unseenImage() {
        return image().equals(status.path("image").asText())
                ? Optional.empty()
                : Pending.of("the operator has not yet seen the new image of " + title());
    }

    /** Sorts instance names with the primary first, then oldest to newest. CloudNativePG removes the last in this order when it scales in. */
    List<String> bySeniority(Stream<String> instances) {
        return instances
                .distinct()
                .sorted(Comparator.comparing((String name) -> !name.equals(primary()))
                        .thenComparing(String::length)
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    List<String> expected() {
        return bySeniority(status.path("instanceNames").valueStream().map(JsonNode::asText)).stream()
                .limit(hibernated() ? 0 : instances())
                .toList();
    }

    /**
     * Returns the pods that CloudNativePG will replace or restart: those that differ from the spec. If none differs, returns the primary
     * when the Cluster's phase says that its restart is due or, for a single instance, under way. The phase is not trusted while a replica
     * is outdated, because it is then left over from a reverted change.
     */
    Set<String> outdated(List<Pod> pods) {
        Set<String> bySpec = Pods.namesWhere(pods, this::outdates);
        boolean primaryIsDue = phase().equals(PRIMARY_AWAITS_USER) || (lone() && phase().equals(RESTARTING_PRIMARY));
        return bySpec.isEmpty() && primaryIsDue
                ? Pods.namesWhere(pods, pod -> Pods.name(pod).equals(primary()))
                : bySpec;
    }

    /** Whether the pod differs from the Cluster's spec, so that the operator will replace it. */
    boolean outdates(Pod pod) {
        // Use the pod spec as CloudNativePG created it, before admission webhooks changed the image registry or added
        // defaults.
        JsonNode made = Pods.annotation(pod, "cnpg.io/podSpec")
                .map(ClusterObject::parse)
                .orElseGet(() -> Payloads.json().valueToTree(pod.getSpec()));
        JsonNode named = Document.named(made.path("containers"), CONTAINER);
        JsonNode container = named.isMissingNode() ? made.at("/containers/0") : named;
        Template.ContainerSpec wanted = template().container(CONTAINER);
        Optional<String> mark = Pods.annotation(resource, RESTARTED_AT);
        return !wanted.image().equals(container.path("image").asText())
                || (mark.isPresent() && !mark.equals(Pods.annotation(pod, RESTARTED_AT)))
                || (!Pods.hasAnnotation(resource, "cnpg.io/reconcilePodSpec", "disabled")
                        && !wanted.resources().means(Document.resources(container.path("resources"))));
    }

    Availability availability() {
        if (Pods.hasAnnotation(resource, "cnpg.io/reconciliationLoop", "disabled")) {
            return Availability.of(
                    "not reconciled by its operator (the annotation cnpg.io/reconciliationLoop)", false, List.of());
        } else if (!fenced().isEmpty()) {
            return Availability.of("fenced (the annotation cnpg.io/fencedInstances)", false, List.of());
        } else if (hibernated()) {
            return Availability.stopped();
        }
        String state = "in the phase '" + phase() + "'";
        if (primary().isEmpty() || !primary().equals(targetPrimary()) || BUSY.contains(phase())) {
            return Availability.of(state, true, List.of());
        }
        // CloudNativePG hibernates only a healthy cluster, so a stop must wait. Other operations are allowed, since
        // they may fix the cluster.
        List<Need> allButStop = List.of(Need.RUNNING, Need.RUNNING_OR_UPDATING, Need.STARTABLE);
        return phase().equals(HEALTHY) ? Availability.running() : Availability.of(state, true, allButStop);
    }

    /** Sets primaryUpdateStrategy to supervised, so that CloudNativePG replaces only the replicas and dbops can switch over before the primary goes. */
    void holdRollout(TemplateValue fallback, TemplateValue applied, Patch patch) {
        String present = spec.path(STRATEGY).asText("unsupervised");
        JsonNode wanted = HOLD.content(resource, present, fallback, applied);
        if (!lone() && (!HOLD.saved(resource).equals(wanted) || !present.equals(SUPERVISED))) {
            patch.annotate(HOLD.annotation(), wanted.toString()).at("/spec").put(STRATEGY, SUPERVISED);
        }
    }

    void releaseRollout(Patch patch) {
        if (HOLD.isOn(resource)) {
            String strategy = HOLD.savedStrategy(resource).textValue();
            patch.annotate(HOLD.annotation(), null);
            if (spec.path(STRATEGY).asText().equals(SUPERVISED)) { // keep a strategy that someone else set
                patch.at("/spec").put(STRATEGY, strategy);
            }
        }
    }

    private static JsonNode parse(String json) {
        try {
            return Payloads.json().readTree(json);
        } catch (JsonProcessingException unreadable) {
            throw new IllegalStateException("a pod's annotation cnpg.io/podSpec cannot be read", unreadable);
        }
    }
}
