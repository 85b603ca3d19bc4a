package dev.dbops.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.cloudnativepg.RealOperator;
import dev.dbops.e2e.conformance.Deployed;
import dev.dbops.e2e.conformance.Member;
import dev.dbops.e2e.conformance.Subject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** dbops beside CloudNativePG's own plugin, which DBOPS_CNPG_PLUGIN names, on the real operator. */
class CloudNativePgBenchmark {
    private static final String BY_PLUGIN = """
            "$0" promote -n $1 pg $2
            kubectl -n $1 wait $3 --timeout=5m --for=jsonpath={.status.currentPrimary}=$2
            kubectl -n $1 wait $3 --timeout=5m --for=jsonpath={.status.phase}='Cluster in healthy state'
            kubectl -n $1 wait $3 --timeout=5m --for=jsonpath={.status.readyInstances}=3""";

    @Test
    void cloudNativePgSwitchover(TestInfo test) {
        assumeTrue(Comparison.wanted(test.getDisplayName()));
        String plugin = System.getenv().getOrDefault("DBOPS_CNPG_PLUGIN", "absent");
        assumeTrue(Files.isExecutable(Path.of(plugin)), "skipped: DBOPS_CNPG_PLUGIN does not name kubectl-cnpg");
        Subject subject = RealOperator.subject(3);
        try (Deployed database = new Deployed(subject, new Lab(), Optional.empty())) {
            Lab lab = database.lab;
            // The client connects directly, and only dbops would spend time on holding a pooler.
            lab.kubectl("delete", "poolers.postgresql.cnpg.io", "--all");
            Function<String, List<String>> dbops = to -> lab.command("switchover", "pg", "--candidate", to);
            awaitQuiet(database);
            switchOver(database, dbops); // warms the worker
            Comparison.run(
                    "CloudNativePG switchover",
                    () -> switchOver(database, dbops),
                    () -> switchOver(
                            database,
                            to -> List.of("sh", "-ec", BY_PLUGIN, plugin, lab.namespace, to, RealOperator.CLUSTER)));
        }
    }

    private static Map<String, Double> switchOver(Deployed database, Function<String, List<String>> command) {
        String from = database.primaryOfWhole().name();
        String to = from.equals("pg-1") ? "pg-2" : "pg-1";
        JsonNode result = database.lab.ledger.run("pg", 1, command.apply(to));
        awaitQuiet(database);
        assertThat(database.primaryOfWhole()).extracting(Member::name).isEqualTo(to);

        // Its container has restarted. The kubelet would delay a second restart, and so slow whichever side came next.
        database.lab.kubectl("delete", "pod", from);
        awaitQuiet(database);
        return Map.of(
                "seconds", result.path("command_s").asDouble(),
                "outage", result.path("outage_s").asDouble(),
                "lost", result.path("lost").asDouble());
    }

    private static void awaitQuiet(Deployed database) {
        database.awaitHealthy();
        Shell.eventually(() -> assertThat(database.lab.kubectl(
                        "get", RealOperator.CLUSTER, "-o", "jsonpath={.status.phase}, {.status.readyInstances}"))
                .isEqualTo("Cluster in healthy state, 3"));
    }
}
