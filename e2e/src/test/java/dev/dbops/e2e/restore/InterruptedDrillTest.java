package dev.dbops.e2e.restore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Whatever happens to a drill or a restore, and at whichever step, it leaves nothing behind. */
class InterruptedDrillTest {
    @Test
    void theWorkerIsKilledAtEachStep() {
        try (LabWorker worker = new LabWorker(Map.of());
                Lab lab = PostgresRestoreTest.standalone(new Lab(worker))) {
            String id = lab.detach("backup", "pg", "--verify");
            for (String step : List.of("create", "back up", "wait", "load", "check", "remove")) {
                lab.awaitStep(id, step);
                worker.kill();
                worker.start();
            }
            lab.byId("watch", id).expect(0);
            assertThat(Backups.copies(lab)).isEmpty();
            assertThat(lab.historyText(id)).doesNotContain("lab-only-password");
        }
    }

    @Test
    void aTerminatedDrillAndACancelledRestoreAreRemoved() {
        try (Lab lab = PostgresRestoreTest.standalone(new Lab())) {
            String backup = Backups.take(lab, "pg");
            Backups.setScript(lab, "pg-restore", "echo loading $DBOPS_BACKUP; sleep 600");
            for (String step : List.of("create", "load")) {
                String id = lab.detach("backup", "pg", "--verify", "--backup", backup);
                lab.awaitStep(id, step);
                Shell.eventually(() -> assertThat(Backups.copies(lab)).isNotEmpty());
                assertThat(lab.describe("pg").queue()).isEmpty();
                lab.terminate(id);
                Shell.eventually(() -> assertThat(Backups.copies(lab)).isEmpty());
            }

            lab.kubectl("create", "configmap", "new-notes");
            String id = lab.detach("restore", "pg", "--to", "new");
            lab.awaitStep(id, "load");
            lab.byId("cancel", id).expect(0);
            lab.byId("watch", id).expect(3);
            assertThat(Backups.copies(lab)).containsExactly("configmap/new-notes");
        }
    }

    @Test
    void aRestoreThatIsResetDuringItsLoadLoadsAgain() {
        try (Lab lab = PostgresRestoreTest.standalone(new Lab())) {
            Backups.take(lab, "pg");
            String id = lab.detach("restore", "pg", "--to", "new");
            Shell.eventually(() -> assertThat(Backups.copies(lab)).anyMatch(name -> name.startsWith("job")));

            Shell.run("temporal", "workflow", "reset", "-w", id, "--type", "FirstWorkflowTask", "--reason", "a test")
                    .expect(0);

            lab.byId("watch", id).expect(0);
            assertThat(Backups.psql(lab, "deployment/new", "shop", "select count(*) from orders"))
                    .isEqualTo("5000");
        }
    }
}
