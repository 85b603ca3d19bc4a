package dev.dbops.e2e.holds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabTemporal;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeldRestartTest {
    @Test
    void aRestartHeldBeforeThePrimarySurvivesTheDeathOfWorkerAndTemporal() {
        try (LabTemporal temporal = new LabTemporal();
                LabWorker worker = new LabWorker(Map.of("TEMPORAL_ADDRESS", temporal.address()));
                Lab lab = new Lab(worker)) {
            lab.setEnv("TEMPORAL_ADDRESS", temporal.address());
            lab.with("pg", Lab.manifest("patroni"));
            String primary = lab.primary("pg");
            Map<String, String> before = lab.uids("pg");
            String id = lab.detach("restart", "pg", "--approval", "primary");
            Shell.eventually(() -> assertThat(lab.status(id).awaitsApproval())
                    .as("%s", lab.status(id))
                    .isTrue());
            assertThat(lab.uids("pg"))
                    .allSatisfy((pod, uid) ->
                            assertThat(uid.equals(before.get(pod))).isEqualTo(pod.equals(primary)));

            worker.kill();
            temporal.kill();
            temporal.start();
            Shell.eventually(() -> assertThat(lab.byId("status", id).out()).contains("Running", "dbops approve " + id));
            worker.start();
            lab.ledger.losesNothing(
                    "pg",
                    1,
                    List.of("sh", "-c", "\"$0\" approve \"$1\" --by ana && \"$0\" watch \"$1\"", Lab.DBOPS, id));

            assertThat(lab.status(id).approvals())
                    .singleElement()
                    .satisfies(approval -> assertThat(approval.by()).isEqualTo("ana"));
            assertThat(lab.uids("pg").get(primary)).isNotEqualTo(before.get(primary));
            assertThat(lab.audit.writes())
                    .filteredOn(write -> write.contains("eviction"))
                    .hasSize(3)
                    .doesNotHaveDuplicates();
        }
    }
}
