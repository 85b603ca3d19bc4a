package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.kubernetes.Jobs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Phase;
import dev.dbops.platform.Pvcs;
import dev.dbops.sandbox.api.Json;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.cluster.Chronicle;
import dev.dbops.sandbox.cluster.SimulatedNamespace;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The design's rules, judged by what the simulation saw and not by what dbops says. */
final class Rules {
    private final Scenario scenario;
    private final SimulatedNamespace cluster;
    private final Map<String, Object> before;
    private final Map<String, String> sizesBefore;
    private final List<String> primariesBefore;
    private final List<String> strategyBefore;
    private final List<String> downBefore;

    /** What a run without faults ended in, and did. */
    record Baseline(Phase phase, List<String> effects) {}

    /** Sets the scenario up, and remembers how things stand. */
    Rules(Scenario scenario, SimulatedNamespace cluster) {
        this.scenario = scenario;
        this.cluster = cluster;
        scenario.given().accept(cluster);
        this.strategyBefore = strategies();
        this.downBefore = down();
        this.before = configuration();
        this.sizesBefore = claimSizes();
        this.primariesBefore = cluster.primaries();
    }

    Baseline baseline(OperationStatus status) {
        check(status);
        return new Baseline(status.phase(), effects());
    }

    /** For a run that had no reason to go otherwise than the baseline. */
    void checkAgainst(Baseline baseline, OperationStatus status) {
        assertThat(status.phase()).as("the phase of %s", status).isEqualTo(baseline.phase());
        assertThat(effects()).as("each effect happens once").isEqualTo(baseline.effects());
        check(status);
    }

    void check(OperationStatus status) {
        assertThat(down())
                .as("members left down by %s", status)
                .isSubsetOf(
                        status.phase() == Phase.SUCCEED && status.type() != OperationType.FAILOVER
                                ? List.of()
                                : downBefore);
        if (status.phase() == Phase.SUCCEED) {
            scenario.wanted().accept(cluster);
        } else {
            isUndone(status);
        }
        oneMemberDownAtATime();
        assertThat(Pods.names(cluster.all(Lease.class)))
                .as("the queue is free")
                .allMatch(name -> name.startsWith("dbops-backups-"));
        nothingIsLeftBehind();
    }

    private void isUndone(OperationStatus status) {
        Map<String, Object> now = configuration();
        if (status.type() == OperationType.ROLLOUT || status.type() == OperationType.EVACUATE) {
            now.put("pods", before.get("pods")); // neither a template nor a node is dbops' to put back
        }
        assertThat(now).as("what %s did not put back", status).isEqualTo(before);
        String leftovers = String.join("\n", status.leftovers());
        claimSizes().forEach((claim, size) -> {
            if (!size.equals(sizesBefore.get(claim))) {
                assertThat(leftovers).as("the leftovers of %s", status).contains(claim.replace("data-", ""));
            }
        });
        if (status.type() == OperationType.REBUILD
                && cluster.chronicle().departed().contains("db-1")) {
            assertThat(leftovers).as("the leftovers of %s", status).contains("the data of db-1");
        }
        pods().filter(Pods::fenced).forEach(pod -> assertThat(leftovers).contains(Pods.name(pod) + " stays fenced"));
        cluster.all(Job.class).stream()
                .filter(Rules::isBackup)
                .forEach(backup -> assertThat(leftovers).contains(Pods.name(backup)));
        if (!cluster.primaries().equals(primariesBefore)) {
            assertThat(leftovers).as("the leftovers of %s", status).contains("primary");
        }
        assertThat(cluster.chronicle().departed())
                .as("members go down at most once each way")
                .allMatch(pod -> Collections.frequency(cluster.chronicle().departed(), pod) <= 2);
    }

    private void oneMemberDownAtATime() {
        assertThat(cluster.chronicle().promotions())
                .as("failovers")
                .noneMatch(promotion -> promotion.cause() == Chronicle.Cause.FAILOVER);
        if (!scenario.outage()) {
            assertThat(cluster.chronicle().departures())
                    .as("one member down at a time, and never the primary")
                    .noneMatch(departure ->
                            departure.wasPrimary() || (departure.wasReady() && departure.othersDown() > 0));
        }
    }

    private void nothingIsLeftBehind() {
        assertThat(cluster.all(Job.class))
                .as("Jobs other than a backup, or one kept for its log")
                .allMatch(job -> isBackup(job) || hasFailed(job));
        assertThat(strategies()).isEqualTo(strategyBefore);
        for (StatefulSet set : cluster.all(StatefulSet.class)) {
            assertThat(ownAnnotations(set).keySet())
                    .isSubsetOf("dbops.dev/profile", Given.STOPPED_REPLICAS, Given.BACKUP);
            boolean stillNone = primariesBefore.isEmpty()
                    && scenario.name().equals("failover")
                    && cluster.chronicle().promoted().isEmpty();
            assertThat(cluster.primaries())
                    .hasSize(stillNone ? 0 : Math.min(1, set.getSpec().getReplicas()));
        }
        List<String> effects = effects();
        cluster.settle();
        assertThat(effects()).as("what the controllers still had to do").isEqualTo(effects);
    }

    private List<String> down() {
        return pods().filter(pod -> !Pods.ready(pod)).map(Pods::name).toList();
    }

    private Stream<Pod> pods() {
        return cluster.all(Pod.class).stream().filter(pod -> !isBackup(pod) && !isOfFailedJob(pod));
    }

    private static boolean hasFailed(Job job) {
        return Jobs.condition(job, "Failed").isPresent();
    }

    private static boolean isOfFailedJob(Pod pod) {
        return Pods.name(pod).startsWith("dbops-switchover-")
                && "Failed".equals(pod.getStatus().getPhase());
    }

    private static boolean isBackup(HasMetadata jobOrPod) {
        return Pods.name(jobOrPod).startsWith("dump-");
    }

    private List<String> strategies() {
        return cluster.all(StatefulSet.class).stream()
                .map(set -> set.getSpec().getUpdateStrategy().getType())
                .toList();
    }

    private List<String> effects() {
        Chronicle chronicle = cluster.chronicle();
        return Stream.of(
                        chronicle.departed().stream().map(pod -> "stop " + (pod.startsWith("proxy") ? "a proxy" : pod)),
                        chronicle.promoted().stream().map(pod -> "promote " + pod),
                        cluster.writes().stream()
                                .filter(call -> call.kind() != Kind.LEASE
                                        && call.kind() != Kind.EVENT
                                        && call.kind() != Kind.POD)
                                .map(FaultHarnessTest::label))
                .flatMap(Function.identity())
                .sorted()
                .toList();
    }

    private Map<String, Object> configuration() {
        Map<String, Object> facts = new TreeMap<>();
        cluster.all(StatefulSet.class)
                .forEach(set -> facts.put("StatefulSet", List.of(Json.tree(set.getSpec()), ownAnnotations(set))));
        cluster.all(Deployment.class)
                .forEach(proxy -> facts.put("Deployment", List.of(Json.tree(proxy.getSpec()), ownAnnotations(proxy))));
        cluster.all(ConfigMap.class).forEach(map -> facts.put("ConfigMap", map.getData()));
        facts.put("pods", pods().map(pod -> Json.tree(pod.getSpec())).toList());
        facts.put("settings", cluster.settingsInEffect());
        return facts;
    }

    private Map<String, String> claimSizes() {
        return cluster.all(PersistentVolumeClaim.class).stream()
                .filter(claim -> !before.get("pods").equals(List.of())) // a first start makes the claims
                .collect(Collectors.toMap(Pods::name, Pvcs::requested));
    }

    private static Map<String, String> ownAnnotations(HasMetadata workload) {
        Map<String, String> own = new TreeMap<>(workload.getMetadata().getAnnotations());
        own.keySet().removeIf(key -> !key.startsWith("dbops.dev/"));
        return own;
    }
}
