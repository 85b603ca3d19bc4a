package dev.dbops.e2e.bench;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/**
 * e2e/run bench. Prints a row for each figure: work, figure, dbops, peer, ratio of the medians. It asserts that the work was
 * done, never how fast. Whole commands are timed, against a warm worker.
 */
abstract class LabBenchmark {
    static LabWorker worker;
    Lab lab;

    @BeforeAll
    static void startWorker() {
        worker = new LabWorker(
                Map.of("DBOPS_JAVA_OPTS", "-XX:MaxRAM=512m -XX:MaxRAMPercentage=50 -XX:+ExitOnOutOfMemoryError"));
    }

    @AfterAll
    static void stopWorker() {
        worker.close();
    }

    @BeforeEach
    void createNamespace(TestInfo test) {
        Assumptions.assumeTrue(Comparison.wanted(test.getDisplayName()));
        lab = new Lab(worker);
    }

    @AfterEach
    void deleteNamespace() {
        if (lab != null) {
            lab.close();
            Shell.run(
                    "kubectl",
                    "wait",
                    "--for=delete",
                    "namespace/" + lab.namespace,
                    "--timeout=5m"); // the next row needs a quiet machine
        }
    }

    /** The command that runs one of the manual procedures in resources/bench, in this namespace. */
    List<String> script(String name, String... arguments) {
        String path = Shell.ROOT
                .resolve("e2e/src/test/resources/bench/" + name + ".sh")
                .toString();
        return Stream.concat(Stream.of(path, lab.namespace), Stream.of(arguments))
                .toList();
    }

    List<String> rolloutRestart(String statefulSet) {
        return List.of(
                "sh",
                "-ec",
                "kubectl -n $0 rollout restart sts/$1 && kubectl -n $0 rollout status sts/$1",
                lab.namespace,
                statefulSet);
    }
}
