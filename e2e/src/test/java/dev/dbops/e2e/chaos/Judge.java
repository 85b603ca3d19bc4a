package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        Object spec = variant.has(Variation.STANDALONE)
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
        Map<String, String> roles = ask(subject().roleScript());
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
        return primaryAmong(ask(subject().roleScript()));
    }

    boolean takesWrites(String pod) {
        return ask(pod, subject().writeScript()).equals("OK");
    }

    /** Each member's answer, which is empty where it gave none. */
    Map<String, String> ask(String script) {
        return uids().keySet().stream().collect(Collectors.toMap(pod -> pod, pod -> ask(pod, script)));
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

    private String ask(String pod, String script) {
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
