package dev.dbops.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Deployed;
import dev.dbops.e2e.conformance.LabSubjects;
import dev.dbops.e2e.conformance.Manifest;
import dev.dbops.e2e.conformance.MySqlWitness;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What happens to a group after it was deployed: errant members, settings that are not loaded yet, long statements. */
class MySqlDriftTest {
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

    private void inBackground(String statements) {
        group.members().get(0).sh(MySqlWitness.command(statements) + " >/dev/null 2>&1 &");
    }

    private String file() {
        return group.lab.kubectl("get", "configmap", "mysql-settings", "-o", "jsonpath={.data.my\\.cnf}");
    }

    private void store(String text) {
        Lab.API
                .configMaps()
                .inNamespace(group.lab.namespace)
                .withName("mysql-settings")
                .edit(map -> map.edit().addToData("my.cnf", text).build());
    }

    @Test
    void anErrantSecondaryNeitherFoundsTheGroupNorIsRebuiltUnasked() {
        deploy(PASSIVE);
        sql(0, "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY); INSERT INTO app.t VALUES (7)");
        Shell.eventually(() -> assertThat(sql(2, "SELECT id FROM app.t")).isEqualTo("7"));
        sql(2, "STOP GROUP_REPLICATION; SET GLOBAL read_only = OFF; DROP DATABASE app");
        String errant = sql(2, "SELECT @@server_uuid") + ":1";

        group.dbops("stop").expect(0);
        assertThat(group.dbops("start", "--member-timeout", "4m").expect(1).all())
                .contains("mysql-2", errant);

        assertThat(sql(0, MySqlWitness.STANDING)).isEqualTo("PRIMARY");
        assertThat(sql(0, "SELECT id FROM app.t")).isEqualTo("7");
        Shell.eventually(() -> assertThat(sql(1, MySqlWitness.STANDING)).isEqualTo("FOLLOWING"));
        group.isRefused("data-loss: mysql-2 has 1 transaction (" + errant + ")", "rebuild", "--member", "mysql-2");
        group.dbops("rebuild", "--member", "mysql-2", "--accept", "data-loss").expect(0);
        assertThat(sql(2, "SELECT id FROM app.t")).isEqualTo("7");
    }

    @Test
    void settingsAreJudgedByTheNextStartAndAnElectionByWhatThePrimaryRuns() {
        deploy(PASSIVE.edit("    skip_name_resolve\n", "$0    loose-group_replication_member_expel_timeout = 30\n"));
        String original = file();

        group.isRefused("did you mean default_time_zone", "reconfigure", "--set", "time_zone=+01:00");
        group.isRefused("time zone", "reconfigure", "--set", "default_time_zone=Nowhere/Land");
        group.isRefused("syntax", "reconfigure", "--set", "init_connect=SET NAME utf8mb4");
        group.isRefused("did you mean max_connections", "reconfigure", "--set", "loose_max_conections=50");
        group.isRefused("blocks-writes", "reconfigure", "--set", "transaction_read_only=ON");
        group.dbops("reconfigure", "--set", "group_replication_member_expel_timeout=40")
                .expect(0);
        assertThat(file()).isEqualTo(original.replace("timeout = 30", "timeout = 40"));

        store(original + "\ndatadir = /var/lib/mysql/other\n");
        group.isRefused("would start with a different datadir", "restart");
        store(original + "\ntime_zone = +01:00\n");
        group.isRefused("would not start again", "stop");
        store(original);
        sql(1, "SET PERSIST_ONLY group_replication_bootstrap_group = ON");
        group.isRefused("data-loss: mysql-1 would start with group_replication_bootstrap_group on", "restart");
        group.isRefused("data-loss: mysql-1 would start", "rebuild", "--member", "mysql-1");
        sql(1, "RESET PERSIST; SET GLOBAL offline_mode = ON");
        group.isRefused("mysql-1 has offline_mode on", "switchover", "--candidate", "mysql-1");
        sql(1, "SET GLOBAL offline_mode = OFF");

        sql(0, "CREATE DATABASE app; CREATE TABLE app.t (id INT PRIMARY KEY)");
        inBackground("BEGIN; INSERT INTO app.t VALUES (1); SELECT SLEEP(900); COMMIT");
        String open = session("User sleep");
        inBackground("ALTER TABLE app.t ADD who VARCHAR(40) DEFAULT 'ana@example.com', ALGORITHM = COPY");
        String alter = session("Waiting for table metadata lock");
        assertThat(group.dbops("switchover", "--candidate", "mysql-1").expect(2).err())
                .contains("ALTER TABLE app.t (session " + alter)
                .doesNotContain("ana@");
        sql(0, "KILL " + alter);
        assertThat(group.dbops("switchover", "--candidate", "mysql-1").expect(0).all())
                .contains("rolled back: session " + open);
    }

    /** Waits for a session that has been in this state for a while. */
    private String session(String state) {
        String query = "SELECT ID FROM performance_schema.processlist WHERE TIME > 2 AND STATE = '" + state + "'";
        Shell.eventually(() -> assertThat(sql(0, query)).isNotEmpty());
        return sql(0, query);
    }

    @Test
    void undoOfASettingWithWhichNoMemberStartsFormsTheGroupAndAChangedPasswordFailsAStart() {
        deploy(PASSIVE.edit("name=\\$\\(hostname\\)", "! grep -q long_query_time /settings/my.cnf || exit 1; $0"));
        String id = group.lab.detach("reconfigure", "mysql", "--set", "long_query_time=3");
        group.lab.byId("watch", id).expect(0);
        group.dbops("stop").expect(0);
        group.dbops("start", "--member-timeout", "75s").expect(1);

        group.lab.inProcess(List.of("undo", id)).expect(0);

        group.primaryOfWhole();
        assertThat(file()).doesNotContain("long_query_time");

        group.dbops("stop").expect(0);
        group.lab.kubectl("patch", "secret", "mysql", "-p", "{\"stringData\": {\"MYSQL_ROOT_PASSWORD\": \"another\"}}");
        assertThat(group.dbops("start").expect(1).all()).contains("Access denied", "cannot bootstrap the group");
    }

    @Test
    void anUpgradeThatIsCancelledBeforeThePrimaryPutsNoMemberBack() {
        Lab.needImage("mysql");
        deploy(PASSIVE.edit("mysql:1", "mysql-older:9.5"));
        String id = group.lab.detach("upgrade", "mysql", "--image", "lab.local/mysql:9.6", "--approval", "primary");
        Shell.eventually(() -> assertThat(group.lab.status(id).awaitsApproval()).isTrue());

        group.lab.inProcess(List.of("cancel", id));

        assertThat(group.lab.inProcess(List.of("watch", id)).all()).contains("To finish, run");
        group.primaryOfWhole();
        assertThat(List.of(0, 1, 2))
                .extracting(ordinal -> sql(ordinal, "SELECT LEFT(@@version, 3)"))
                .containsExactly("9.5", "9.6", "9.6");
        assertThat(group.statefulSet().getSpec().getTemplate().getSpec().getContainers())
                .extracting(container -> container.getImage())
                .containsExactly("lab.local/mysql:9.6");
        group.isRefused("cannot be downgraded or skip", "upgrade", "--image", "lab.local/mysql-older:9.5");
        group.dbops("upgrade", "--image", "lab.local/mysql:9.6").expect(0);
        assertThat(sql(0, "SELECT @@version")).startsWith("9.6.");
    }
}
