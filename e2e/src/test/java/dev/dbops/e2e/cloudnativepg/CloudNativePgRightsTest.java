package dev.dbops.e2e.cloudnativepg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.ChartWorker;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Deployed;
import dev.dbops.e2e.conformance.Subject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The real operator, and a worker that has only the chart's rights. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CloudNativePgRightsTest {
    private Deployed database;
    private ChartWorker worker;

    @BeforeAll
    void deploy() throws IOException {
        Subject subject = RealOperator.subject(2);
        database = new Deployed(subject, Lab.withOwnTaskQueue(), Optional.empty());
        worker = new ChartWorker(database.lab, "cloudnativepg");
    }

    @BeforeEach
    void awaitHealthy() {
        database.awaitHealthy();
    }

    @AfterAll
    void delete() {
        if (worker != null) {
            worker.close();
        }
        if (database != null) {
            database.close();
        }
    }

    @Test
    void theyAreEnoughToSwitchOverRestartAndReconfigure() {
        String first = database.primaryOfWhole().name();
        Map<String, String> before = database.uids();

        database.losesNothing("with the chart's rights", () -> {
            database.dbops("switchover").expect(0);
            assertThat(database.primaryOfWhole().name()).isNotEqualTo(first);
            database.dbops("restart").expect(0);
            assertThat(database.uids().values()).doesNotContainAnyElementsOf(before.values());
            database.dbops("reconfigure", "--set", "max_connections=120").expect(0);
        });

        assertThat(database.members())
                .extracting(member -> member.sh(RealOperator.PSQL + "'show max_connections'"))
                .containsExactly("120", "120");
    }

    @Test
    void theyAreEnoughToStopAndStart() {
        database.losesNothing("stop and start", () -> {
            database.dbops("stop").expect(0);
            assertThat(database.lab.uids("pg")).isEmpty();
            database.dbops("start").expect(0);
        });

        assertThat(database.lab.kubectl("get", "deployment/pg-pooler", "-o", "jsonpath={.status.readyReplicas}"))
                .isEqualTo("1");
    }

    @Test
    void doctorNamesTheOneThatIsMissing() {
        assertThat(doctor().expect(0).out()).contains("ok      permissions");

        Runnable giveBack = worker.forbid("clusters/status");
        try {
            assertThat(doctor().expect(1).out())
                    .contains("clusters.postgresql.cnpg.io/status", "cloudnativepg.enabled=true");
        } finally {
            giveBack.run();
        }
    }

    @Test
    void withoutThemThePoolerIsNotTakenForTheCluster() {
        Runnable giveBack = worker.forbid("clusters");
        try {
            database.isRefused("set the chart's value cloudnativepg.enabled", "restart");
        } finally {
            giveBack.run();
        }
    }

    private Shell.Result doctor() {
        return database.lab.inProcess(List.of("doctor"));
    }
}
