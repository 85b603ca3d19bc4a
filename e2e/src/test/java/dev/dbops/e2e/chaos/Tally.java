package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a chaos run has seen. */
final class Tally {
    private final Map<String, Integer> counts = new TreeMap<>();
    private final List<String> violations = new ArrayList<>();
    private final List<String> ids = new ArrayList<>();

    synchronized void record(OperationStatus status, String outcome, List<String> words) {
        ids.add(status.id());
        count(
                outcome,
                status.id() + " " + String.join(" ", words)
                        + (status.phase() == Phase.SUCCEED ? "" : ": " + status.message() + " " + status.leftovers()));
    }

    synchronized void count(String what, String detail) {
        counts.merge(what, 1, Integer::sum);
        System.out.println(Instant.now() + " " + what + " " + detail);
    }

    void check(String violation, String id, Runnable assertions) {
        try {
            assertions.run();
        } catch (AssertionError | RuntimeException broken) {
            synchronized (this) {
                violations.add(violation + " (" + id + "): " + broken.getMessage());
                count("VIOLATION", violations.get(violations.size() - 1));
            }
        }
    }

    synchronized List<String> ids() {
        return List.copyOf(ids);
    }

    synchronized void assertClean() {
        System.out.println("chaos: " + counts);
        assertThat(violations).isEmpty();
        assertThat(counts).as("a run in which nothing succeeds proves nothing").containsKey("Succeed");
    }
}
