package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.MySqlWitness;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what state a database is really in. */
record Judge(Lab lab, Variant variant) {
    Subject subject() {
        return variant.subject();
    }

    int replicas() {
        return spec().path("replicas").asInt();
    }

    /** Of its StatefulSet or Deployment. */
    JsonNode spec() {
        Object spec = subject() == Subject.PG_ALONE
                ? Lab.API
                        .apps()
                        .deployments()
                        .inNamespace(lab.namespace)
                        .withName(subject().cluster)
                        .get()
                        .getSpec()
                : statefulSet().getSpec();
        return Lab.API.getKubernetesSerialization().convertValue(spec, JsonNode.class);
    }

    StatefulSet statefulSet() {
        return Lab.API
                .apps()
                .statefulSets()
                .inNamespace(lab.namespace)
                .withName(subject().cluster)
                .get();
    }

    Map<String, String> uids() {
        return lab.uids(subject().cluster);
    }

    /** Asserts that all members are there and Ready, one taking writes and the rest following it, and returns that one. */
    String healthyPrimary() {
        assertThat(pods().stream().collect(Collectors.toMap(Pods::name, Pods::ready)))
                .as("which pods are Ready")
                .hasSize(replicas())
                .doesNotContainValue(false);
        Map<String, String> roles = ask(subject().database.roleScript());
        assertThat(roles.values())
                .as("the roles %s", roles)
                .containsOnlyOnce("primary")
                .isSubsetOf("primary", "replica");
        String primary = primaryAmong(roles).orElseThrow();
        assertThat(takesWrites(primary)).as("%s takes writes", primary).isTrue();
        return primary;
    }

    /** Whoever says that it leads, in whatever state the others are. */
    Optional<String> primary() {
        return primaryAmong(ask(subject().database.roleScript()));
    }

    boolean takesWrites(String pod) {
        return ask(pod, subject().writeScript()).equals("OK");
    }

    /** Each member's answer, which is empty where it gave none. */
    Map<String, String> ask(String script) {
        return ask(uids().keySet(), script);
    }

    /** Asks them all at once, so that a silent one does not date the others' answers. */
    Map<String, String> ask(Collection<String> pods, String script) {
        Map<String, CompletableFuture<String>> answers =
                pods.stream().collect(Collectors.toMap(pod -> pod, pod -> Background.supply(() -> ask(pod, script))));
        return pods.stream()
                .collect(Collectors.toMap(pod -> pod, pod -> answers.get(pod).join()));
    }

    /** Those of the pods that acknowledge a write. */
    List<String> writersAmong(Collection<String> pods) {
        return ask(pods, subject().writeScript()).entrySet().stream()
                .filter(answer -> answer.getValue().equals("OK"))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** The members besides that one, in order. */
    List<String> othersThan(String pod) {
        return uids().keySet().stream()
                .filter(each -> !each.equals(pod))
                .sorted()
                .toList();
    }

    /** Waits until it is healthy, and returns its primary. Asking a heavy database takes the processor time that it needs to heal. */
    String awaitHealthy() {
        AtomicReference<String> primary = new AtomicReference<>();
        await(() -> primary.set(healthyPrimary()));
        return primary.get();
    }

    /** A write that was on its way when a stop was terminated may still land. */
    void awaitHealthyOrStopped() {
        await(() -> {
            if (replicas() > 0) {
                healthyPrimary();
            }
        });
    }

    private void await(Runnable check) {
        Shell.eventually(() -> {
            try {
                check.run();
            } catch (AssertionError notYet) {
                Shell.pause(Duration.ofMillis(subject().heavy() ? 2000 : 500));
                throw notYet;
            }
        });
    }

    boolean healthyWithin(Duration time) {
        for (Instant deadline = Instant.now().plus(time);
                Instant.now().isBefore(deadline);
                Shell.pause(Duration.ofSeconds(2))) {
            try {
                healthyPrimary();
                return true;
            } catch (AssertionError notYet) {
                // It has until the deadline.
            }
        }
        return false;
    }

    /** Runs statements on a PostgreSQL or a MySQL, in the database that has the ledger. */
    String sql(String pod, String statements) {
        String client =
                subject().database == Database.POSTGRES ? Database.PSQL + " -c " : MySqlWitness.CLIENT + " ledger -e ";
        return exec(pod, client + Scripts.quote(statements)).expect(0).out().strip();
    }

    /** The running members of this cluster, or of one that has been made beside it. */
    List<Pod> membersOf(String cluster) {
        return Lab.API.pods().inNamespace(lab.namespace).withoutLabel("job-name").list().getItems().stream()
                .filter(pod -> Stream.of("app.kubernetes.io/instance", "dbops.dev/cluster")
                        .anyMatch(label -> Pods.hasLabel(pod, label, cluster)))
                .filter(pod -> Pods.running(pod, subject().database.container))
                .toList();
    }

    /** The database's container, in the template and in each pod. */
    List<Container> containers() {
        Stream<PodSpec> pods = pods().stream().map(pod -> pod.getSpec());
        return Stream.concat(
                        Stream.of(Lab.API
                                .getKubernetesSerialization()
                                .convertValue(spec().at("/template/spec"), PodSpec.class)),
                        pods)
                .map(spec -> spec.getContainers().get(0))
                .toList();
    }

    Shell.Result exec(String pod, String script) {
        return exec(pod, 120, script);
    }

    /** A Deployment's old pod may linger for a moment after its containers have ended. */
    private List<Pod> pods() {
        return lab.pods(subject().cluster).stream()
                .filter(pod -> !pod.getStatus().getPhase().matches("Succeeded|Failed"))
                .toList();
    }

    String ask(String pod, String script) {
        return exec(pod, 20, script).out().strip();
    }

    private Shell.Result exec(String pod, int seconds, String script) {
        return Shell.run(
                "kubectl", "-n", lab.namespace, "exec", pod, "--", "timeout", seconds + "s", "sh", "-c", script);
    }

    private static Optional<String> primaryAmong(Map<String, String> roles) {
        return roles.keySet().stream()
                .filter(pod -> roles.get(pod).equals("primary"))
                .findFirst();
    }
}
