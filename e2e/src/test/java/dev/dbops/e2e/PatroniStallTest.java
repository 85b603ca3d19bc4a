package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.conformance.Manifest;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Switchovers that go wrong at the last moment. Patroni would promote even a replica whose WAL receiver has stopped. */
class PatroniStallTest {
    private final Lab lab = new Lab();
    private final Postgres pg = new Postgres(lab);

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @Test
    void aCandidateThatStalledWhileThePrimaryWasIdleIsNotPromoted() {
        lab.with("pg", Lab.manifest("patroni"));
        signalReceiver("STOP");

        assertThat(switchOver().expect(1).err()).contains("pg-1 has not received the last");

        assertThat(pg.switchoverRequests("pg-0")).isZero();
        assertThat(pg.sql("pg-0", "show synchronous_standby_names")).isEmpty();
    }

    @Test
    void aStallJustBeforeTheShutdownLosesNoAcknowledgedWriteAndIsNoSuccess() {
        lab.with(
                "pg",
                Manifest.of("patroni")
                        .on("trixie")
                        .edit("( +)pgpass:", "$1before_stop: sleep 6\n$0")
                        .yaml());

        JsonNode cost = lab.ledger.whileWriting("pg", 2, () -> {
            CompletableFuture<Shell.Result> result = CompletableFuture.supplyAsync(this::switchOver);
            Shell.eventually(() -> assertThat(pg.switchoverRequests("pg-0")).isOne());
            signalReceiver("STOP");
            Shell.eventually(() -> assertThat(lab.kubectl("logs", "pg-1")).contains("received promote request"));
            signalReceiver("CONT");
            assertThat(result.join().expect(1).err()).contains("pg-1 was promoted without the last WAL of pg-0");
        });

        assertThat(cost.path("lost").asInt(-1)).isZero();
        assertThat(lab.exec("pg-0", "cat /data/pgdata/postgresql.auto.conf")).doesNotContain("synchronous");
    }

    @Test
    void aSwitchoverThatPatroniRefusesLeavesThePrimaryAsynchronous() {
        lab.with("pg", Lab.manifest("patroni").replace("restapi: {", "restapi: {allowlist: [192.0.2.1], "));

        assertThat(switchOver().expect(1).err()).contains("Patroni refused the switchover (403)");

        assertThat(lab.kubectl("logs", "pg-0")).contains("parameter \"synchronous_standby_names\" changed to");
        assertThat(pg.sql("pg-0", "show synchronous_standby_names")).isEmpty();
        assertThat(lab.exec("pg-0", "cat /data/pgdata/postgresql.auto.conf")).doesNotContain("synchronous");
    }

    @Test
    void aSwitchoverThatPatroniAbortsFailsOnceTheOldPrimaryIsBack() {
        lab.with(
                "pg",
                Manifest.of("patroni")
                        .edit("( +)pgpass:", "$1pre_promote: test ! -f /tmp/barred\n$0")
                        .yaml());
        pg.replicas().forEach(replica -> lab.exec(replica, "touch /tmp/barred"));

        assertThat(switchOver().expect(1).err()).contains("did not promote pg-1, and made pg-0 primary again");

        assertThat(lab.kubectl("get", "pod", "pg-0", "-o", "jsonpath={.metadata.labels.role}"))
                .isEqualTo("master");
    }

    private Shell.Result switchOver() {
        return lab.dbops("switchover", "pg", "--candidate", "pg-1");
    }

    private void signalReceiver(String signal) {
        lab.exec("pg-1", "pkill -" + signal + " -f '[w]alreceiver'");
    }
}
