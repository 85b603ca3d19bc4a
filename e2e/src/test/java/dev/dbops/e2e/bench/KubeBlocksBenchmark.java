package dev.dbops.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.kubeblocks.RealKubeBlocks;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** dbops beside KubeBlocks' own OpsRequests, on the real 1.0. The peer is timed from kubectl create until kubectl wait has seen Succeed. */
class KubeBlocksBenchmark {
    private static final String BY_KUBEBLOCKS = """
            kubectl -n $0 wait --for=jsonpath={.status.phase}=Succeed --timeout=5m "$(kubectl -n $0 create -o name -f -)"
            """;
    private static final String REQUEST = """
            apiVersion: operations.kubeblocks.io/v1alpha1
            kind: OpsRequest
            metadata: {generateName: bench-}
            spec: {clusterName: shop, %s}
            """;

    private RealKubeBlocks real;
    private Lab lab;

    /** Does one piece of work, given both as a command and as the fields of an OpsRequest. */
    private interface Tool {
        void run(List<String> words, String fields);
    }

    @Test
    void kubeBlocksOperations(TestInfo test) throws IOException {
        assumeTrue(Comparison.wanted(test.getDisplayName()));
        try (RealKubeBlocks started = new RealKubeBlocks("1.0")) {
            real = started;
            lab = real.lab;
            real.startWithAgent();
            real.apply("definition-1.0");
            real.apply("cluster-1.0");
            real.awaitRunning("shop");
            Tool dbops =
                    (words, fields) -> lab.dbops(words.toArray(String[]::new)).expect(0);
            Tool kubeBlocks = (words, fields) -> Shell.run(
                            Map.of(), REQUEST.formatted(fields), List.of("sh", "-ec", BY_KUBEBLOCKS, lab.namespace))
                    .expect(0);
            round(dbops); // warms the worker
            Comparison.run("KubeBlocks 1.0, in seconds", () -> round(dbops), () -> round(kubeBlocks));
        }
    }

    private Map<String, Double> round(Tool tool) {
        Map<String, Double> seconds = new HashMap<>();
        String primary = lab.primary("shop");
        String candidate = primary.equals("shop-db-0") ? "shop-db-1" : "shop-db-0";
        String switchover = "type: Switchover, switchover: [{componentName: db, instanceName: %s, candidateName: %s}]";
        seconds.put(
                "switchover",
                time(tool, switchover.formatted(primary, candidate), "switchover", "shop", "--candidate", candidate));
        assertThat(lab.primary("shop")).isEqualTo(candidate);
        real.awaitRunning("shop");

        Map<String, String> before = lab.uids("shop");
        seconds.put("restart", time(tool, "type: Restart, restart: [{componentName: db}]", "restart", "shop"));
        assertThat(lab.uids("shop").values()).hasSize(2).doesNotContainAnyElementsOf(before.values());
        real.awaitRunning("shop");

        seconds.put("stop", time(tool, "type: Stop", "stop", "shop"));
        assertThat(lab.uids("shop")).isEmpty();
        lab.kubectl("wait", "--for=jsonpath={.status.phase}=Stopped", "clusters.apps.kubeblocks.io/shop");

        seconds.put("start", time(tool, "type: Start", "start", "shop"));
        assertThat(lab.uids("shop")).hasSize(2);
        real.awaitRunning("shop");
        return seconds;
    }

    private static double time(Tool tool, String fields, String... words) {
        return Comparison.timed(() -> tool.run(List.of(words), fields)).get("seconds");
    }
}
