package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Says what state a database is really in. */
record Judge(Lab lab, Subject subject) {
    int replicas() {
        return statefulSet().getSpec().getReplicas();
    }

    StatefulSet statefulSet() {
        return Lab.API
                .apps()
                .statefulSets()
                .inNamespace(lab.namespace)
                .withName(subject.cluster)
                .get();
    }

    /** Asserts that all members are there and Ready, one leading and the rest following it, and returns that one. */
    String healthyPrimary() {
        assertThat(lab.pods(subject.cluster))
                .as("the pods of %s", subject.cluster)
                .hasSize(replicas())
                .allMatch(Pods::ready, "Ready");
        Map<String, String> roles = ask(subject.roleScript);
        assertThat(roles.values())
                .as("the roles %s", roles)
                .containsOnlyOnce("primary")
                .isSubsetOf("primary", "replica");
        return roles.keySet().stream()
                .filter(pod -> roles.get(pod).equals("primary"))
                .findFirst()
                .orElseThrow();
    }

    Map<String, String> ask(String script) {
        return lab.pods(subject.cluster).stream()
                .map(Pods::name)
                .collect(Collectors.toMap(pod -> pod, pod -> lab.exec(pod, script)));
    }

    List<Container> containers() {
        return lab.pods(subject.cluster).stream()
                .map(pod -> pod.getSpec().getContainers().get(0))
                .toList();
    }
}
