package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Template;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Cluster as it was read. Its status trails the database and has no observedGeneration, so it proves no success. */
record ClusterObject(GenericKubernetesResource resource, JsonNode spec, JsonNode status) {
    static final String CONTAINER = "postgres";
    static final String HIBERNATION = "cnpg.io/hibernation";
    static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

    static final String HEALTHY = "Cluster in healthy state";
    static final String SWITCHING_OVER = "Switchover in progress";
    static final String RESTARTING_PRIMARY = "Primary instance is being restarted in-place";
    private static final String PRIMARY_AWAITS_USER = "Waiting for user action";
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"");
    private static final Set<String> BUSY =
            Set.of("Setting up primary", "Upgrading Postgres major version", "Promoting to primary cluster");

    static ClusterObject of(HasMetadata resource) {
        GenericKubernetesResource cluster = (GenericKubernetesResource) resource;
        JsonNode json = Kind.json(cluster);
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

    /** The operator cannot be told to leave a lone primary alone. */
    boolean lone() {
        return instances() == 1;
    }

    boolean hibernated() {
        return annotated(HIBERNATION, "on");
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

    Optional<String> unfinishedMove() {
        return primary().equals(targetPrimary())
                ? Optional.empty()
                : Optional.of("the operator is moving the primary away from " + primary());
    }

    /** Whether it follows another cluster, so that even its primary is in recovery. */
    boolean replicaCluster() {
        JsonNode replica = spec.path("replica");
        return replica.hasNonNull("enabled")
                ? replica.get("enabled").asBoolean()
                : replica.hasNonNull("primary")
                        && !replica.get("primary")
                                .asText()
                                .equals(replica.path("self").asText(name()));
    }

    /** How many standbys commits wait for. With "preferred", and with the older maxSyncReplicas, the operator gives up one that has gone. */
    int synchronousStandbys() {
        JsonNode synchronous = spec.at("/postgresql/synchronous");
        return synchronous.path("dataDurability").asText().equals("preferred")
                ? 0
                : synchronous.path("number").asInt();
    }

    /** Any plugin may archive WAL, whether or not it is marked as the archiver. */
    boolean mayArchive() {
        return spec.path("backup").hasNonNull("barmanObjectStore")
                || spec.path("plugins")
                        .valueStream()
                        .anyMatch(plugin -> plugin.path("enabled").asBoolean(true));
    }

    /** The instances in which the operator keeps PostgreSQL stopped; "*" is all. */
    List<String> fenced() {
        return Pods.annotation(resource, "cnpg.io/fencedInstances").stream()
                .flatMap(names -> QUOTED.matcher(names).results())
                .map(name -> name.group(1))
                .toList();
    }

    /** The operator neither adds nor removes an instance until all that it has are Ready. */
    Optional<String> scalingObstacle(List<Pod> pods) {
        return status.path("instanceNames")
                .valueStream()
                .map(JsonNode::asText)
                .filter(name -> !hibernated()
                        && pods.stream().noneMatch(pod -> Pods.name(pod).equals(name) && Pods.ready(pod)))
                .map(name -> name + " is not Ready, and until it is, the operator adds and removes no instance;"
                        + " mend it first, or replace it with dbops rebuild")
                .findFirst();
    }

    Map<String, String> parameters() {
        return Kind.texts(spec.at("/postgresql/parameters"));
    }

    Template template() {
        String image = spec.path("imageName").asText(status.path("image").asText());
        return new Template(
                List.of(new Template.ContainerSpec(CONTAINER, image, Kind.resources(spec.path("resources")))),
                null,
                List.of());
    }

    /** Until then it would make pods from the former image. */
    Optional<String> unseenImage() {
        return template()
                        .container(CONTAINER)
                        .image()
                        .equals(status.path("image").asText())
                ? Optional.empty()
                : Optional.of("the operator has not yet taken up the image of " + title());
    }

    /** The primary, then the oldest first: scaling in removes the newest that is not primary. */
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
     * The pods that the operator wants replaced. It waits for the user only once the replicas are done, so beside an outdated
     * replica that phase is left over from a change that has since been taken back. Some releases restart a lone
     * instance within its pod, and give the pod its mark before they begin.
     */
    Set<String> outdated(List<Pod> pods) {
        Set<String> bySpec =
                pods.stream().filter(this::outdates).map(Pods::name).collect(Collectors.toSet());
        boolean primaryIsDue = phase().equals(PRIMARY_AWAITS_USER) || (lone() && phase().equals(RESTARTING_PRIMARY));
        return bySpec.isEmpty() && primaryIsDue
                ? pods.stream().map(Pods::name).filter(primary()::equals).collect(Collectors.toSet())
                : bySpec;
    }

    /** Whether the operator wants this pod replaced, as far as the spec shows it. */
    boolean outdates(Pod pod) {
        // The pod as the operator made it, before admission added a mirror or a default.
        JsonNode made = Pods.annotation(pod, "cnpg.io/podSpec")
                .map(ClusterObject::parse)
                .orElseGet(() -> Payloads.json().valueToTree(pod.getSpec()));
        JsonNode container = made.path("containers")
                .valueStream()
                .filter(each -> each.path("name").asText().equals(CONTAINER))
                .findFirst()
                .orElse(made.path("containers").path(0));
        Template.ContainerSpec wanted = template().container(CONTAINER);
        Optional<String> mark = Pods.annotation(resource, RESTARTED_AT);
        return !wanted.image().equals(container.path("image").asText())
                || (mark.isPresent() && !mark.equals(Pods.annotation(pod, RESTARTED_AT)))
                || (!annotated("cnpg.io/reconcilePodSpec", "disabled")
                        && !wanted.resources().means(Kind.resources(container.path("resources"))));
    }

    Availability availability() {
        if (annotated("cnpg.io/reconciliationLoop", "disabled")) {
            return Availability.of(
                    "left alone by its operator (the annotation cnpg.io/reconciliationLoop)", false, List.of());
        } else if (!fenced().isEmpty()) {
            return Availability.of("fenced (the annotation cnpg.io/fencedInstances)", false, List.of());
        } else if (hibernated()) {
            return Availability.stopped();
        }
        String state = "in the phase '" + phase() + "'";
        if (primary().isEmpty() || !primary().equals(targetPrimary()) || BUSY.contains(phase())) {
            return Availability.of(state, true, List.of());
        }
        // The operator hibernates only a healthy cluster. Any other operation may be what mends one.
        return phase().equals(HEALTHY)
                ? Availability.running()
                : Availability.of(
                        state,
                        true,
                        List.of(
                                Availability.Need.RUNNING,
                                Availability.Need.RUNNING_OR_UPDATING,
                                Availability.Need.STARTABLE));
    }

    private boolean annotated(String key, String value) {
        return Pods.annotation(resource, key).filter(value::equals).isPresent();
    }

    private static JsonNode parse(String json) {
        try {
            return Payloads.json().readTree(json);
        } catch (JsonProcessingException unreadable) {
            throw new IllegalStateException("a pod's annotation cnpg.io/podSpec cannot be read", unreadable);
        }
    }
}
