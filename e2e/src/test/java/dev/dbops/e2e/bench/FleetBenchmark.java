package dev.dbops.e2e.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.AuditLog;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Many clusters at once. They are StatefulSets whose pods are never made: a stop is real, but no container has to end. */
class FleetBenchmark extends LabBenchmark {
    /** So many variables make a StatefulSet as large as a chart's: about 10 kB. */
    private static final int AS_IN_A_CHART = 70;

    @Test
    void fleetOf200() {
        withFleet(20, 0, this::stop);
        try (EmptyWork empty = new EmptyWork()) {
            Comparison.run(
                    "Fleet stop of 200",
                    () -> Map.of("seconds", withFleet(200, 0, this::stop).get("seconds")),
                    () -> Comparison.timed(() -> empty.run(200, 10)));
        }
    }

    @Test
    void fleetOf5000() throws IOException {
        IntFunction<Map<String, Double>> both = size -> {
            Map<String, Double> figures = new HashMap<>(list(size));
            figures.putAll(stop(size));
            return figures;
        };
        withFleet(100, AS_IN_A_CHART, both);
        Comparison.run(
                "5,000 clusters, against 1,000",
                () -> withFleet(5000, AS_IN_A_CHART, both),
                () -> withFleet(1000, AS_IN_A_CHART, both));
        Files.readAllLines(Path.of("/proc/" + worker.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .forEach(line -> System.out.println("| The worker's peak resident memory | " + line + " |"));
    }

    private Map<String, Double> list(int size) {
        AuditLog audit = lab.audit.fromNow();
        Map<String, Double> took = Comparison.timed(() -> assertThat(
                        lab.dbops("clusters", "-o", "json").expect(0).json().path("items"))
                .hasSize(size)
                .noneMatch(item -> item.path("components").isEmpty()));
        return Map.of("clusters, seconds", took.get("seconds"), "clusters, requests", (double) audit.countRequests());
    }

    private Map<String, Double> stop(int size) {
        AuditLog audit = lab.audit.fromNow();
        List<String> command = lab.command("fleet", "stop", "-l", "fleet=yes", "--canary", "0", "--parallel", "50");
        Map<String, Double> took = Comparison.timed(
                () -> Shell.run(Map.of("DBOPS_TASK_QUEUE", worker.taskQueue), "", command, Duration.ofHours(1))
                        .expect(0));
        assertThat(replicas()).hasSize(size).containsOnly("0");
        return Map.of("seconds", took.get("seconds"), "requests", (double) audit.countRequests());
    }

    private Map<String, Double> withFleet(int size, int variables, IntFunction<Map<String, Double>> work) {
        String env = IntStream.range(0, variables)
                .mapToObj("{\"name\":\"DATABASE_SETTING_%1$d\",\"value\":\"the value of setting %1$d\"}"::formatted)
                .collect(joining(","));
        String set = """
                {"apiVersion":"apps/v1","kind":"StatefulSet","metadata":{"name":"db-%1$d","labels":{"fleet":"yes"}},"spec":{"replicas":1,
                "selector":{"matchLabels":{"db":"%1$d"}},"template":{"metadata":{"labels":{"db":"%1$d"}},
                "spec":{"serviceAccountName":"absent","containers":[{"name":"db","image":"lab.local/busybox:1","env":[%2$s]}]}}}}
                """;
        String all = IntStream.range(0, size)
                .mapToObj(index -> set.formatted(index, env))
                .collect(joining());
        Shell.run(Map.of(), all, List.of("kubectl", "-n", lab.namespace, "create", "--validate=false", "-f", "-"))
                .expect(0);
        Shell.eventually(() -> assertThat(replicas()).hasSize(size));
        Shell.pause(Duration.ofMillis(3000 + 30L * size)); // the controller's first attempts at their pods
        Map<String, Double> figures = work.apply(size);
        Lab.API.apps().statefulSets().inNamespace(lab.namespace).delete();
        Shell.pause(Duration.ofMillis(2000 + 15L * size)); // the garbage collector
        return figures;
    }

    private String[] replicas() {
        return lab.kubectl("get", "sts", "-o", "jsonpath={.items[*].spec.replicas}")
                .split(" ", -1);
    }
}
