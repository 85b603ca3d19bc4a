package dev.dbops.e2e.pooler;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Default PgBouncers, which let their own user in at the socket. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PoolerHoldTest {
    private Pooled pg;

    @BeforeAll
    void deploy() {
        pg = Pooled.in(new Lab(), UnaryOperator.identity());
    }

    @AfterAll
    void remove() {
        pg.close();
    }

    @BeforeEach
    void awaitHealth() {
        pg.lab().awaitHealthy("pg");
    }

    @Test
    @Tag("core")
    void noClientFailsInASwitchoverOrARestartOfTheDatabase() {
        pg.clients()
                .during(() -> {
                    JsonNode status = pg.succeed("switchover", "pg", "--require-pooler-hold");
                    assertThat(status.path("warnings").toString())
                            .contains(pg.pods())
                            .contains("will pause its clients");
                    assertThat(status.at("/steps/0/stallSeconds").asDouble()).isPositive();
                    assertThat(status.at("/steps/0/message").asText()).contains("clients were paused for");
                    assertThat(pg.lab().historyText(status.path("id").asText())).doesNotContain("lab-only-password");
                    pg.succeed("restart", "pg", "--component", "postgresql");
                })
                .flawless();
        pg.pods().forEach(pod -> assertThat(pg.lab().exec(pod, "ls /dev/shm")).isEmpty());
    }

    @Test
    void noClientFailsWhenThePrimaryRestartsInPlace() {
        pg.clients()
                .during(() -> {
                    JsonNode status =
                            pg.succeed("reconfigure", "pg", "--component", "postgresql", "--set", "max_connections=80");
                    pg.succeed("reconfigure", "pg", "--component", "postgresql", "--set", "max_connections=90");
                    assertThat(status.path("steps"))
                            .filteredOn(step -> step.path("name").asText().startsWith("restart the database in"))
                            .singleElement()
                            .matches(step -> step.path("stallSeconds").asDouble() > 0);
                })
                .flawless();
    }

    /** Also shows that the tests above can fail. */
    @Test
    void withTheHoldTurnedOffClientsFailOrWaitForPgBouncersNextTry() {
        pg.lab().kubectl("annotate", "sts/pg", "dbops.dev/pooler=none");
        try {
            assertThat(pg.status(2, "switchover", "pg", "--require-pooler-hold")
                            .path("message")
                            .asText())
                    .contains("no PgBouncer to pause");
            assertThat(pg.clients()
                            .during(() -> assertThat(pg.succeed("switchover", "pg")
                                            .path("warnings")
                                            .toString())
                                    .contains("no pooler is paused")))
                    .matches(result -> result.failed() > 0 || result.longestStall() > 14);
        } finally {
            pg.lab().kubectl("annotate", "sts/pg", "dbops.dev/pooler-");
            Shell.pause(Duration.ofSeconds(16)); // server_login_retry
            pg.pods().forEach(pod -> pg.console(pod, "RECONNECT"));
        }
    }

    @Test
    @Tag("core")
    void aLongTransactionIsNamedAndStopsTheHandoverUnlessThatIsAccepted() {
        String primary = pg.lab().primary("pg");
        pg.clients().sh("PGAPPNAME=report psql -Xc 'select pg_sleep(600)' >/dev/null 2>&1 & sleep 1");

        pg.clients()
                .during(() -> assertThat(
                                pg.status(1, "switchover", "pg").path("message").asText())
                        .contains(
                                "clients-not-held: the plan promised",
                                "did not drain within 5s",
                                "a transaction of postgres on postgres",
                                "(report)"))
                .flawless();
        assertThat(pg.lab().primary("pg")).isEqualTo(primary);
        assertThat(pg.pods()).noneMatch(pg::paused);

        assertThat(pg.succeed("switchover", "pg", "--accept", "clients-not-held")
                        .path("warnings")
                        .toString())
                .contains("PgBouncer is not paused while", "(report)");
        assertThat(pg.lab().primary("pg")).isNotEqualTo(primary);
        assertThat(pg.pods()).noneMatch(pg::paused);
    }

    @Test
    void aTransactionThatOutlastsTheFirstTryOnlyPostponesTheHandover() {
        String pod = pg.pods().get(0);
        pg.lab().exec(pod, """
                PGPASSWORD=lab-only-password psql -X -h 127.0.0.1 -p 6432 -U postgres -c begin -c '\\! \
                until ls /dev/shm/dbops-hold-*.*; do sleep 0.1; done; while ls /dev/shm/dbops-hold-*.*; do sleep 0.1; done' \
                -c commit >/dev/null 2>&1 &""");

        pg.clients()
                .during(() -> assertThat(
                                pg.succeed("switchover", "pg").path("warnings").toString())
                        .doesNotContain("PgBouncer is not paused while"))
                .flawless();
    }

    @Test
    void aPauseThatSomeoneElseMadeStays() {
        String theirs = pg.pods().get(0);
        pg.console(theirs, "PAUSE");
        try {
            assertThat(pg.succeed("switchover", "pg").path("warnings").toString())
                    .contains(theirs + " was paused by someone else");
            assertThat(pg.pods()).filteredOn(pg::paused).containsExactly(theirs);
        } finally {
            pg.console(theirs, "RESUME");
        }
    }

    @Test
    void thePoolersRestartLastAndThePlanSaysWhatThatCosts() {
        JsonNode status = pg.succeed("restart", "pg");

        assertThat(status.path("steps").findValuesAsText("name"))
                .endsWith("roll out pgbouncer", "wait until pgbouncer is Ready");
        assertThat(status.path("hazards").toString())
                .contains("Deployment pgbouncer drops the clients that stay connected through a drain of 30s");
    }

    @Test
    void aClientThatLeavesInTimeIsDrainedAndNotDropped() {
        pg.clients().sh("""
                { psql -XAtq -c 'select 1' -c '\\! sleep 20' -c "select 'served'"; echo ended; } >drained 2>&1 &
                until grep -qs 1 drained; do sleep 0.1; done""");

        pg.succeed("restart", "pg", "--component", "pgbouncer");

        Shell.eventually(() -> assertThat(pg.clients().sh("cat drained")).endsWith("ended"));
        assertThat(pg.clients().sh("cat drained")).isEqualTo("1\nserved\nended");
    }
}
