package dev.dbops.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Installed;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Relay;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** The same switchover by the same installed worker, through Kubernetes and directly through its Temporal. */
class InstalledBenchmark {
    /** Where pods reach this machine. */
    private static final String HOST = "10.213.0.1";

    @Test
    void throughKubernetes() throws IOException {
        Assumptions.assumeTrue(Comparison.wanted("throughKubernetes"));
        try (Lab lab = Lab.withOwnTaskQueue();
                Relay temporal = new Relay(InetAddress.getByName(HOST), "127.0.0.1", 7233);
                Installed dbops = new Installed(lab)) {
            dbops.upgrade("replicas=1,temporal.address=" + HOST + ":" + temporal.port());
            lab.setEnv("TEMPORAL_ADDRESS", "127.0.0.1:7233");
            lab.with("pg", Lab.manifest("patroni"));
            switchOver(lab, "");
            switchOver(lab, "127.0.0.1:7233");

            Comparison.run(
                    "Patroni switchover through Kubernetes, against Temporal",
                    () -> switchOver(lab, ""),
                    () -> switchOver(lab, "127.0.0.1:7233"));
        }
    }

    private static Map<String, Double> switchOver(Lab lab, String temporalAddress) {
        String candidate = lab.primary("pg").equals("pg-0") ? "pg-1" : "pg-0";
        lab.setEnv("TEMPORAL_ADDRESS", temporalAddress);
        Map<String, Double> figures =
                Comparison.timed(() -> assertThat(lab.dbops("switchover", "pg", "--candidate", candidate, "-o", "json")
                                .expect(0)
                                .json()
                                .path("requesterVerified")
                                .asBoolean())
                        .isEqualTo(temporalAddress.isEmpty()));
        lab.setEnv("TEMPORAL_ADDRESS", "127.0.0.1:7233");
        lab.awaitHealthy("pg");
        return figures;
    }
}
