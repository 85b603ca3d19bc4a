package dev.dbops.e2e.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Installed;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.kubernetes.Pods;
import org.junit.jupiter.api.Test;

class DeploymentEvictionTest {
    @Test
    void theOnlyPodStopsBeforeItsSuccessorStartsUnlessABudgetKeepsIt() {
        try (Lab lab = Lab.withOwnTaskQueue();
                Installed installed = new Installed(lab)) {
            // It goes on taking writes for longer than a successor needs to start.
            lab.apply(Lab.manifest("postgres").replace("kill -INT 1", "sleep 15; kill -INT 1"));
            lab.kubectl("rollout", "status", "deployment/pg");
            lab.kubectl("annotate", "deployment", "pg", "dbops.dev/drain=auto");
            String old = Pods.name(lab.pods("pg").get(0));
            lab.kubectl("create", "pdb", "pg", "--selector", "app.kubernetes.io/instance=pg", "--min-available", "1");
            Shell.eventually(() -> assertThat(EvictionTest.evict(lab, old).err())
                    .contains("dbops is delaying", "PodDisruptionBudget"));
            assertThat(lab.dbops("list").out()).doesNotContain("restart-pg");
            lab.kubectl("delete", "pdb", "pg");

            lab.ledger.addFlags("--host=pg-primary");
            var ledger = lab.ledger.whileWriting("pg", 2, () -> {
                Shell.eventually(
                        () -> assertThat(EvictionTest.evict(lab, old).err()).contains("(NotFound)"));
                Shell.eventually(() -> assertThat(lab.dbops("list").out()).containsPattern("restart-pg.*Succeed"));
            });

            assertThat(ledger.required("acknowledged").asInt()).isPositive();
            assertThat(ledger.required("lost").asInt()).isZero();
        }
    }
}
