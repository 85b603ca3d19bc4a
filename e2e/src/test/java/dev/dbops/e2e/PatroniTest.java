package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.operation.Phase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The operations on a real PostgreSQL cluster, under a writing client. */
class PatroniTest {
    private static Lab lab;
    private static Postgres pg;

    @BeforeAll
    static void createCluster() {
        lab = new Lab().with("pg", Lab.manifest("patroni"));
        pg = new Postgres(lab);
    }

    @AfterEach
    void leaveItHealthy() {
        lab.use(LabWorker.shared());
        lab.awaitHealthy("pg");
    }

    @AfterAll
    static void deleteCluster() {
        lab.close();
    }

    @Test
    void switchoverMovesThePrimaryAndLosesNoWrite() {
        String candidate = pg.replicas().get(1);

        lab.ledger.losesNothing("pg", "switchover", "pg", "--candidate", candidate);

        assertThat(pg.sql(candidate, "select count(*) from pg_stat_replication where state = 'streaming'"))
                .isEqualTo("2");
        assertThat(lab.kubectl("get", "events", "--field-selector", "involvedObject.kind=StatefulSet"))
                .contains("SwitchoverStarted", "SwitchoverSucceed");
    }

    @Test
    void restartEvictsEachMemberOnceWithThePrimaryLastAndLosesNoWrite() {
        String primary = lab.primary("pg");
        int timeline = pg.timeline();
        int before = lab.audit.writes().size();

        lab.ledger.losesNothing("pg", "restart", "pg");

        assertThat(writesSince(before)).hasSize(3).doesNotHaveDuplicates().endsWith("create pods/eviction " + primary);
        assertThat(pg.timeline()).isEqualTo(timeline + 1);
    }

    @Test
    @Tag("core")
    void stopThenStartLosesNoWriteWhereThePrimaryWouldStopFirst() {
        lab.dbops("switchover", "pg", "--candidate", "pg-2").expect(0);
        String dbops = "\"$0\" %s pg -n " + lab.namespace;

        lab.ledger.losesNothing(
                "pg", 1, List.of("sh", "-c", dbops.formatted("stop") + " && " + dbops.formatted("start"), Lab.DBOPS));

        assertThat(lab.primary("pg")).isEqualTo("pg-0");
        assertThat(lab.kubectl("get", "sts", "pg", "-o", "jsonpath={.metadata.annotations}"))
                .doesNotContain("dbops.dev");
    }

    @Test
    @Tag("core")
    void aWorkerKilledInMidRestartIsReplacedAndNoMemberRestartsTwice() {
        try (LabWorker worker = new LabWorker(Map.of())) {
            lab.use(worker);
            int before = lab.audit.writes().size();
            String id = lab.detach("restart", "pg");
            Shell.eventually(() -> assertThat(writesSince(before)).hasSizeGreaterThanOrEqualTo(2));

            worker.kill();
            worker.start();

            lab.byId("watch", id).expect(0);
            assertThat(writesSince(before)).hasSize(3).doesNotHaveDuplicates();
        }
    }

    @Test
    void aRestartResumesAtTheSecondMemberAfterTheApiServerWasAwayForAMinute() throws IOException {
        try (Relay relay = Relay.toApiServer();
                LabWorker worker = new LabWorker(relay.workerEnvironment())) {
            lab.use(worker);
            int before = lab.audit.writes().size();
            String id = lab.detach("restart", "pg");
            Shell.eventually(() -> assertThat(writesSince(before)).isNotEmpty());

            relay.cut();
            Shell.pause(Duration.ofSeconds(60));
            assertThat(lab.status(id).phase()).isEqualTo(Phase.RUNNING);
            relay.restore();

            lab.byId("watch", id).expect(0);
            assertThat(writesSince(before)).hasSize(3).doesNotHaveDuplicates();
        }
    }

    @Test
    void aCandidateThatIsAlreadyPrimaryIsSkippedAndNothingIsWritten() {
        String primary = lab.primary("pg");
        long requests = pg.switchoverRequests(primary);
        int before = lab.audit.writes().size();

        JsonNode result = lab.dbops("switchover", "pg", "--candidate", primary, "-o", "json")
                .expect(0)
                .json();

        assertThat(result.at("/steps/0/status").asText()).isEqualTo("Skipped");
        assertThat(lab.audit.writes()).hasSize(before);
        assertThat(pg.switchoverRequests(primary)).isEqualTo(requests);
    }

    @Test
    void replicasThatHaveReceivedTheLogButNotReplayedItFailTheSwitchoverNamingTheLag() {
        String primary = lab.primary("pg");
        List<String> replicas = pg.replicas();
        // Patroni would undo pg_wal_replay_pause().
        replicas.forEach(replica -> lab.exec(replica, "pkill -STOP -f '[s]tartup recovering'"));
        try {
            pg.sql(primary, "create table bulk as select generate_series(1, 200000)");

            Shell.Result result =
                    lab.dbops("switchover", "pg", "--timeout", "5s").expect(1);

            assertThat(result.err()).contains("lags by", primary + " stays primary");
            assertThat(pg.sql(primary, "insert into bulk values (0) returning 1"))
                    .isEqualTo("1");
        } finally {
            replicas.forEach(replica -> lab.exec(replica, "pkill -CONT -f '[s]tartup recovering'"));
        }
    }

    @Test
    void inSynchronousModeTheSynchronousStandbyIsChosenAndTheOtherRefused() {
        pg.patchDynamicConfiguration(lab.primary("pg"), "{\"synchronous_mode\": true}");
        try {
            String primary = lab.primary("pg");
            String query = "select application_name from pg_stat_replication where sync_state = '%s'";
            Shell.eventually(() -> assertThat(lab.exec(primary, "curl -s localhost:8008/cluster"))
                    .contains("sync_standby"));
            String synchronous = pg.sql(primary, query.formatted("sync"));

            assertThat(lab.dbops("switchover", "pg", "--candidate", pg.sql(primary, query.formatted("async")))
                            .expect(2)
                            .err())
                    .contains("asynchronous standby", "valid candidates: " + synchronous);
            lab.ledger.losesNothing("pg", "switchover", "pg");

            assertThat(lab.primary("pg")).isEqualTo(synchronous);
        } finally {
            pg.patchDynamicConfiguration(lab.primary("pg"), "{\"synchronous_mode\": false}");
        }
    }

    @Test
    void aDatabaseThatAnswers503AndMovesThePrimaryLaterIsAskedOnce() {
        String primary = lab.primary("pg");
        long requests = pg.switchoverRequests(primary);
        // Patroni's demotion begins with a checkpoint, and its API gives up waiting after 20 s.
        lab.exec(primary, "pkill -STOP -f '[c]heckpointer'");
        String id = lab.detach("switchover", "pg");
        Shell.pause(Duration.ofSeconds(40));
        assertThat(lab.status(id).phase()).isEqualTo(Phase.RUNNING);
        lab.exec(primary, "pkill -CONT -f '[c]heckpointer'");

        lab.byId("watch", id).expect(0);

        assertThat(lab.primary("pg")).isNotEqualTo(primary);
        assertThat(pg.switchoverRequests(primary)).isEqualTo(requests + 1);
    }

    @Test
    void anImageThatCannotBePulledCostsNoMember() {
        String template = lab.kubectl("get", "sts", "pg", "-o", "jsonpath={.spec}");
        Map<String, String> before = lab.uids("pg");

        Shell.Result result =
                lab.dbops("upgrade", "pg", "--image", "lab.local/missing:1").expect(1);

        assertThat(result.all())
                .containsPattern("ErrImagePull|ImagePullBackOff")
                .contains("No member was touched");
        assertThat(lab.describe("pg").components().get(0).problem()).isNull();
        assertThat(lab.kubectl("get", "sts", "pg", "-o", "jsonpath={.spec}")).isEqualTo(template);
        assertThat(lab.uids("pg")).isEqualTo(before);
    }

    /** Leaves out the removal of the old primary's role label, in which Patroni is sometimes quicker. */
    private static List<String> writesSince(int before) {
        return lab.audit.writes().stream()
                .skip(before)
                .filter(write -> !write.startsWith("patch pods "))
                .toList();
    }
}
