package dev.dbops.e2e.holds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.temporal.Connection;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A thousand StatefulSets without pods, in one namespace and with no instance label: the costliest layout to search. */
class ManyClustersTest {
    private static final int CLUSTERS = 1000;

    @Test
    void allAreListedInSmallHistoriesWithAFewRequestsEach() {
        try (LabWorker worker = new LabWorker(Map.of());
                Lab lab = new Lab(worker)) {
            List<String> names =
                    IntStream.range(0, CLUSTERS).mapToObj("db-%04d"::formatted).toList();
            names.forEach(name ->
                    Lab.API.resource(idle(name)).inNamespace(lab.namespace).create());

            long start = System.nanoTime();
            JsonNode listed = lab.dbops("clusters", "-o", "json").expect(0).json();
            Duration took = Duration.ofNanos(System.nanoTime() - start);

            assertThat(listed.path("items").findValuesAsText("cluster")).isEqualTo(names);
            assertThat(listed.path("items").findValuesAsText("state")).containsOnly("stopped");
            assertThat(listed.path("items")).noneMatch(item -> item.hasNonNull("problem"));
            List<JsonNode> requests = lab.audit.requests();
            WorkflowClient temporal = Connection.local("127.0.0.1:7233");
            List<Integer> histories = temporal.listExecutions("TaskQueue = '" + worker.taskQueue + "'")
                    .map(run -> temporal.fetchHistory(run.getExecution().getWorkflowId())
                            .getHistory()
                            .getSerializedSize())
                    .toList();
            System.out.println(CLUSTERS + " clusters: " + took + ", " + requests.size() + " requests, histories of "
                    + histories + " bytes");
            assertThat(requests.size()).isBetween(CLUSTERS, 7 * CLUSTERS);
            assertThat(requests)
                    .filteredOn(request -> request.path("verb").asText().equals("list")
                            && request.at("/objectRef/resource").asText().equals("statefulsets"))
                    .hasSizeLessThan(CLUSTERS / 20);
            assertThat(histories).isNotEmpty().allMatch(bytes -> bytes < 512 * 1024);
        }
    }

    private static StatefulSet idle(String name) {
        return Lab.API.getKubernetesSerialization().unmarshal("""
                apiVersion: apps/v1
                kind: StatefulSet
                metadata: {name: NAME}
                spec:
                  replicas: 0
                  selector: {matchLabels: {app: NAME}}
                  template:
                    metadata: {labels: {app: NAME}}
                    spec: {containers: [{name: db, image: "lab.local/busybox:1"}]}
                """.replace("NAME", name), StatefulSet.class);
    }
}
