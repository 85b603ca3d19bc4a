package dev.dbops.e2e.cloudnativepg;

import static dev.dbops.e2e.cloudnativepg.RealOperator.PSQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Deployed;
import dev.dbops.e2e.conformance.Member;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** What the operator's own plugin lacks, on the real operator. The tests share a cluster of two, which the last makes one. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CloudNativePgFailuresTest {
    private Deployed database;

    @BeforeAll
    void deploy() {
        database = new Deployed(RealOperator.subject(2), new Lab(), Optional.empty());
    }

    @BeforeEach
    void awaitHealthy() {
        database.awaitHealthy();
    }

    @AfterAll
    void delete() {
        if (database != null) {
            database.close();
        }
    }

    @Test
    void whatTheOperatorWouldNotTakeOrCouldNotUndoIsRefused() {
        Object before = database.desired().spec();

        assertThat(refusal("reconfigure", "--set", "port=1")).contains("fixed configuration parameter");
        assertThat(refusal("reconfigure", "--set", "work_men=4MB")).contains("work_mem");
        assertThat(refusal("reconfigure", "--unset", "wal_keep_size")).contains("would set wal_keep_size to '512MB'");
        assertThat(refusal("upgrade", "--image", "lab.local/postgresql:18.1")).contains("major version");

        assertThat(database.desired().spec()).isEqualTo(before);
    }

    @Test
    void aReplicaThatLagsIsNotPromoted() {
        Member primary = database.primaryOfWhole();
        Member replica = database.members().stream()
                .filter(member -> !member.name().equals(primary.name()))
                .findFirst()
                .orElseThrow();
        replica.sh(PSQL + "'select pg_wal_replay_pause()'");
        try {
            primary.sh(PSQL + "'create table ballast as select generate_series(1, 100000)'");

            Shell.Result result = database.dbops("switchover", "--member-timeout", "5s");

            assertThat(result.exit()).as(result.all()).isPositive();
            assertThat(result.all()).contains(replica.name() + " has its replay paused");
            assertThat(database.lab.kubectl("get", RealOperator.CLUSTER, "-o", "jsonpath={.status.targetPrimary}"))
                    .isEqualTo(primary.name());
        } finally {
            replica.sh(PSQL + "'select pg_wal_replay_resume()'");
        }
    }

    @Test
    void scalingIsRefusedWhileAReplicaIsNotReady() {
        String primary = database.primaryOfWhole().name();
        Member replica = database.members().stream()
                .filter(member -> !member.name().equals(primary))
                .findFirst()
                .orElseThrow();
        String postmaster = replica.sh("head -1 $PGDATA/postmaster.pid");
        replica.sh("kill -STOP " + postmaster);
        try {
            Shell.eventually(() -> assertThat(database.dbops("scale", "--replicas", "1", "--dry-run")
                            .all())
                    .contains(replica.name() + " is not Ready, and until it is, the operator adds and removes no"));
        } finally {
            replica.sh("kill -CONT " + postmaster);
        }
    }

    @Test
    void anImageThatCannotBePulledIsRolledBackWithThePrimaryUntouched() {
        Object before = database.desired().spec();
        Member primary = database.primaryOfWhole();

        database.losesNothing(
                "a failing upgrade",
                () -> assertThat(
                                database.dbops("upgrade", "--image", "lab.local/missing:17.9", "--member-timeout", "3m")
                                        .expect(1)
                                        .all())
                        .contains("cannot start")
                        .doesNotContain("could not roll back"));

        assertThat(database.desired().spec()).isEqualTo(before);
        assertThat(database.uids())
                .containsEntry(primary.name(), primary.pod().getMetadata().getUid());
    }

    @Test
    void aLoweredLimitWaitsForApprovalBeforeThePrimaryRestartsInPlace() {
        Member primary = database.primaryOfWhole();
        String started = primary.sh(PSQL + "'select pg_postmaster_start_time()'");

        database.losesNothing("lowering max_connections", () -> {
            String id =
                    database.lab.detach("reconfigure", "pg", "--set", "max_connections=80", "--approval", "primary");
            Shell.eventually(
                    () -> assertThat(database.lab.status(id).awaitsApproval()).isTrue());
            assertThat(primary.sh(PSQL + "'select pg_postmaster_start_time()'")).isEqualTo(started);
            database.lab.inProcess(List.of("approve", id)).expect(0);
            database.lab.inProcess(List.of("watch", id)).expect(0);
        });

        assertThat(database.members())
                .extracting(member -> member.sh(PSQL + "'show max_connections'"))
                .containsOnly("80");
        assertThat(database.desired().updateStrategy()).isEqualTo("unsupervised");
    }

    @Test
    void storingAValueThatIsInEffectAlreadyLeavesNoSupervision() {
        Map<String, String> before = database.uids();

        database.dbops("reconfigure", "--set", "max_files_per_process=1000").expect(0);

        assertThat(database.desired().updateStrategy()).isEqualTo("unsupervised");
        assertThat(database.uids()).isEqualTo(before);
    }

    @Test
    void aFleetFindsItByItsLabelsAndAnUndoTakesASettingBack() {
        String id = database.dbops("reconfigure", "--set", "work_mem=7MB", "-o", "json")
                .expect(0)
                .json()
                .path("id")
                .asText();
        database.lab.inProcess(List.of("undo", id)).expect(0);
        assertThat(database.primaryOfWhole().sh(PSQL + "'show work_mem'")).isEqualTo("4MB");

        database.lab
                .inProcess(List.of(
                        "fleet",
                        "reconfigure",
                        "-n",
                        database.lab.namespace,
                        "-l",
                        "tier=staging",
                        "--set",
                        "work_mem=5MB"))
                .expect(0);
        assertThat(database.primaryOfWhole().sh(PSQL + "'show work_mem'")).isEqualTo("5MB");
    }

    @Test
    void theNextOperationRollsBackATerminatedUpgradeWithThePrimaryUntouched() {
        Object before = database.desired().spec();
        Member primary = database.primaryOfWhole();

        database.losesNothing("a terminated upgrade", () -> {
            String id = database.dbops(
                            "upgrade",
                            "--image",
                            RealOperator.SECOND_IMAGE,
                            "--approval",
                            "primary",
                            "--detach",
                            "-o",
                            "json")
                    .expect(0)
                    .json()
                    .path("id")
                    .asText();
            Shell.eventually(
                    () -> assertThat(database.lab.status(id).awaitsApproval()).isTrue());
            database.lab.terminate(id);
            assertThat(database.desired().updateStrategy()).isEqualTo("supervised");
            assertThat(images()).containsExactlyInAnyOrder(RealOperator.FIRST_IMAGE, RealOperator.SECOND_IMAGE);

            database.dbops("switchover", "--candidate", primary.name()).expect(0);
        });

        assertThat(database.desired().spec()).isEqualTo(before);
        assertThat(images()).containsOnly(RealOperator.FIRST_IMAGE);
        assertThat(database.uids())
                .containsEntry(primary.name(), primary.pod().getMetadata().getUid());
    }

    @Test
    void theOnlySynchronousStandbyIsNotRemovedAndItsRestartIsADeclaredOutage() {
        setSynchronous("{\"method\": \"any\", \"number\": 1}", "quorum");
        try {
            database.isRefused("Invalid synchronous configuration", "scale", "--replicas", "1");

            database.losesNothing(
                    "a restart with synchronous replication",
                    () -> assertThat(database.dbops("restart", "--component", "postgresql")
                                    .expect(0)
                                    .all())
                            .contains("outage: Cluster pg takes no writes while a member restarts"));
        } finally {
            setSynchronous("null", "async");
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aLoneInstanceIsRestartedByTheOperatorAndRolledBack() {
        database.dbops("scale", "--replicas", "1").expect(0);
        Map<String, String> before = database.uids();

        database.losesNothing("a lone instance", () -> {
            assertThat(database.dbops("restart", "--component", "postgresql")
                            .expect(0)
                            .all())
                    .contains("outage");
            assertThat(database.uids()).isNotEqualTo(before);
            database.dbops("reconfigure", "--set", "shared_buffers=64MB").expect(0);
            assertThat(database.primaryOfWhole().sh(PSQL + "'show shared_buffers'"))
                    .isEqualTo("64MB");
            database.dbops("upgrade", "--image", "lab.local/missing:17.9", "--member-timeout", "3m")
                    .expect(1);
        });
    }

    private void setSynchronous(String value, String state) {
        database.lab.kubectl(
                "patch",
                RealOperator.CLUSTER,
                "--type=merge",
                "-p",
                "{\"spec\": {\"postgresql\": {\"synchronous\": " + value + "}}}");
        Shell.eventually(() -> assertThat(
                        database.primaryOfWhole().sh(PSQL + "'select distinct sync_state from pg_stat_replication'"))
                .isEqualTo(state));
    }

    private List<String> images() {
        return database.members().stream()
                .map(member -> member.pod().getSpec().getContainers().get(0).getImage())
                .toList();
    }

    private String refusal(String verb, String... flags) {
        return database.dbops(verb, flags).expect(2).err();
    }
}
