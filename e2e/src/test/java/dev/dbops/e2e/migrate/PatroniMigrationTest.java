package dev.dbops.e2e.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class PatroniMigrationTest {
    @Test
    void fifteenGoesToSeventeenAndBackFiveTimesWithNoFailedClientAndNoLostOrDoubledRow() {
        try (Migrating pg = Migrating.patroni(new Lab(), 2).withTraps()) {
            pg.sh(
                            "pg",
                            "curl -fsS -X PATCH -d '{\"postgresql\": {\"parameters\": {\"log_statement\": \"ddl\"}}}' localhost:8008/config",
                            "")
                    .expect(0);
            String before = pg.everything("pg");
            new Shoppers(pg).during(() -> {
                JsonNode last = pg.run(
                        0, "migrate", "pg", "--to", "new", "--image", Migrating.NEW_IMAGE, "--require-pooler-hold");
                assertNoSecretLeaked(pg, last.path("id").asText());
                Traps.assertCarried(pg, "new");
                for (int move = 2; move <= 10; move++) {
                    assertThat(pg.servedBy()).isEqualTo(move % 2 == 0 ? "17" : "15");
                    last = pg.undo(last);
                    assertThat(last.path("steps").findValue("stallSeconds").asDouble())
                            .isPositive();
                }
            });
            assertThat(pg.servedBy()).isEqualTo("15");
            for (String cluster : List.of("pg", "new")) {
                assertThat(pg.lab.dbops("describe", cluster).out())
                        .contains("Migration: pg has the clients, and new is fenced and follows it; lag ");
            }

            pg.run(0, "migrate", "new", "--finish");

            assertThat(pg.everything("pg")).isEqualTo(before);
            assertThat(pg.sh("pg", "curl -s localhost:8008/config", "").out())
                    .contains("wal_level")
                    .doesNotContain("ignore_slots");
            pg.run(0, "switchover", "new");
            assertThat(pg.attempt("new", "shop", "delete from balances").err()).contains("fenced by dbops migrate");
        }
    }

    @Test
    void anUrgentSwitchoverDoesNotWaitAndEndsTheMigrationInFailure() {
        try (Migrating pg = Migrating.patroni(new Lab(), 2).withTraps()) {
            pg.lab.with("new", Migrating.patroni("new", Migrating.NEW_IMAGE, 2));
            String before = pg.everything("pg");
            String formerPrimary = Pods.name(pg.primary("pg"));
            String id = pg.lab.detach("migrate", "pg", "--to", "new", "--approval", "primary");
            Shell.eventually(
                    () -> assertThat(pg.lab.status(id).awaitsApproval()).isTrue());

            assertThat(pg.run(2, "switchover", "pg").path("message").asText()).contains("would end the migration");
            pg.run(0, "switchover", "pg", "--accept", "not-replicated");

            OperationStatus ended = pg.awaitEnd(id);
            assertThat(ended.phase()).isEqualTo(Phase.FAILED);
            assertThat(ended.message()).contains("pg has failed over or switched over");
            assertThat(ended.leftovers()).isEmpty();
            assertThat(pg.servedBy()).isEqualTo("15");
            assertThat(pg.everything("pg")).isEqualTo(before);
            assertThat(pg.lab.exec(
                            formerPrimary,
                            "psql -h /tmp -U postgres -XAtc 'select slot_name from pg_replication_slots'"))
                    .doesNotContain("dbops");

            JsonNode moved = pg.run(0, "migrate", "pg", "--to", "new");
            pg.run(0, "switchover", "new", "--accept", "not-replicated", "--require-pooler-hold");
            Shell.eventually(() -> assertThat(pg.paired()).isFalse());
            assertThat(pg.lab.dbops("list").out()).contains("new has failed over or switched over");
            assertThat(pg.lab.byId("undo", moved.path("id").asText()).expect(2).err())
                    .contains("its way back has ended");
            assertThat(pg.servedBy()).isEqualTo("17");
        }
    }

    private static void assertNoSecretLeaked(Migrating pg, String id) {
        String encoded = pg.lab.kubectl(
                "get", "secrets", "-l", "dbops.dev/migration", "-o", "jsonpath={.items[0].data.password}");
        String password = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
        assertThat(password).hasSizeGreaterThan(30);
        List<String> places = List.of(
                pg.lab.historyText(id),
                LabWorker.shared().logText(),
                pg.lab.audit.requests().toString(),
                pg.lab.kubectl("logs", Pods.name(pg.primary("pg"))),
                pg.lab.kubectl("logs", Pods.name(pg.primary("new"))),
                pg.sh("new", "ps axww", "").out());
        assertThat(places)
                .allSatisfy(text -> assertThat(text)
                        .isNotEmpty()
                        .doesNotContain(password, "SCRAM-SHA-256$", "-only-password", "@example.com"));
        assertThat(places).anyMatch(log -> log.contains("statement: CREATE TABLE public.ledger"));
    }
}
