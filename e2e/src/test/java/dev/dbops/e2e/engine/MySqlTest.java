package dev.dbops.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Deployed;
import dev.dbops.e2e.conformance.LabSubjects;
import dev.dbops.e2e.conformance.Manifest;
import dev.dbops.e2e.conformance.MySqlWitness;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is particular to a group: founding it again, and what is no single-primary group at all. */
class MySqlTest {
    /** So that nothing but dbops brings a member into the group. */
    private static final Manifest PASSIVE = Manifest.of("mysql").edit("start_on_boot = ON", "start_on_boot = OFF");

    private Deployed group;

    @AfterEach
    void delete() {
        group.close();
    }

    private void deploy(Manifest manifest) {
        group = new Deployed(LabSubjects.mysql(manifest), new Lab(), Optional.of("standard"));
        group.awaitHealthy();
    }

    private String sql(int ordinal, String statements) {
        return group.members().get(ordinal).sh(MySqlWitness.command(statements));
    }

    @Test
    @Tag("core")
    void aSwitchoverThenAStopAndAStartLoseNothing() {
        deploy(PASSIVE);

        group.losesNothing("switchover, stop and start", () -> {
            group.dbops("switchover", "--candidate", "mysql-2").expect(0);
            group.dbops("stop").expect(0);
            group.dbops("start").expect(0);
        });

        assertThat(group.statefulSet().getMetadata().getAnnotations()).doesNotContainKey("dbops.dev/last-group");
    }

    @Test
    void theGroupIsFoundedOnTheMemberWithTheMostTransactionsAndOnlyOnceAllAreBack() {
        deploy(PASSIVE);
        group.dbops("switchover", "--candidate", "mysql-2").expect(0);
        sql(2, "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY)");
        group.dbops("stop").expect(0);
        String record = group.statefulSet().getMetadata().getAnnotations().get("dbops.dev/last-group");
        group.dbops("start").expect(0);
        group.dbops("switchover", "--candidate", "mysql-2").expect(0);
        // As if mysql-2 had gone on for a while after the others had stopped.
        sql(0, "STOP GROUP_REPLICATION");
        sql(1, "STOP GROUP_REPLICATION");
        sql(2, "INSERT INTO app.t VALUES (7); STOP GROUP_REPLICATION");
        assertThat(group.dbops("stop").expect(2).err()).contains("data-loss", "has no group now");
        group.lab.kubectl("annotate", "statefulset", "mysql", "dbops.dev/last-group=" + record);
        group.dbops("stop").expect(0);
        group.lab.kubectl(
                "create",
                "quota",
                "two",
                "--hard=count/pods="
                        + (2
                                + Lab.API
                                        .pods()
                                        .inNamespace(group.lab.namespace)
                                        .list()
                                        .getItems()
                                        .size()));

        String id = group.lab.detach("start", "mysql");
        Shell.eventually(() -> assertThat(group.members())
                .hasSize(2)
                .allSatisfy(member ->
                        assertThat(member.sh(MySqlWitness.command("SELECT 1"))).isEqualTo("1")));
        Shell.eventually(() -> assertThat(group.lab.status(id).message()).contains("is not back with its data"));
        Shell.pause(Duration.ofSeconds(10));
        assertThat(List.of(0, 1))
                .allSatisfy(ordinal ->
                        assertThat(sql(ordinal, MySqlWitness.STANDING)).isNotEqualTo("PRIMARY"));
        group.lab.kubectl("delete", "quota", "two");
        // Each refusal doubled the controller's back-off, by now to minutes, and only a change to the StatefulSet cuts
        // that short.
        group.lab.kubectl("annotate", "statefulset", "mysql", "quota=lifted");
        group.lab.byId("watch", id).expect(0);

        assertThat(group.primaryOfWhole().name()).isEqualTo("mysql-2");
        Shell.eventually(() -> assertThat(sql(0, "SELECT id FROM app.t")).isEqualTo("7"));
        assertThat(sql(2, "SELECT @@group_replication_bootstrap_group")).isEqualTo("0");
    }

    @Test
    void whatCannotBeStartedWithCertaintyIsNotStoppedAndSeveralWritersAreNotRestarted() {
        deploy(PASSIVE.edit("  podManagementPolicy: Parallel\n", "")
                .edit("tcpSocket: \\{port: 3306}", "exec: {command: [test, -S, /tmp/mysql.sock]}"));
        group.isRefused("could not be compared", "stop");
        sql(0, "SET GLOBAL group_replication_bootstrap_group = ON");
        group.isRefused("may bootstrap the group themselves", "stop");
        sql(0, "SET GLOBAL group_replication_bootstrap_group = OFF");

        sql(0, "SELECT group_replication_switch_to_multi_primary_mode()");

        group.isRefused("role-blind: mysql runs a multi-primary group", "restart");
        group.isRefused("multi-primary group", "switchover");

        for (int ordinal = 0; ordinal < 3; ordinal++) {
            sql(
                    ordinal,
                    "STOP GROUP_REPLICATION; SET GLOBAL read_only = OFF; SET sql_log_bin = 0; UNINSTALL PLUGIN group_replication");
        }
        sql(
                1,
                "CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'mysql-0.mysql-members', SOURCE_USER = 'root', SOURCE_PASSWORD = 'lab-only-password',"
                        + " SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1; START REPLICA");

        group.isRefused("data-loss: mysql-2 runs as a primary, but is deployed as a replica", "restart");
    }

    @Test
    void anUpgradeToANewerSeriesHandsOverByLeavingTheGroup() {
        Lab.needImage("mysql");
        deploy(Manifest.of("mysql").edit("mysql:1", "mysql-older:9.5"));
        group.isRefused("cannot be downgraded or skip", "upgrade", "--image", "mysql:8.4");

        group.losesNothing(
                "upgrade from 9.5 to 9.6",
                () -> group.dbops("upgrade", "--image", "lab.local/mysql:9.6").expect(0));

        assertThat(List.of(0, 1, 2))
                .allSatisfy(
                        ordinal -> assertThat(sql(ordinal, "SELECT @@version")).startsWith("9.6."));
    }
}
