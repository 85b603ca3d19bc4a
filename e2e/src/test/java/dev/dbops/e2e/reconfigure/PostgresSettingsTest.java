package dev.dbops.e2e.reconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresSettingsTest {
    private static Lab lab;

    @BeforeAll
    static void createCluster() {
        lab = new Lab();
        lab.with("pg", Lab.manifest("patroni"));
    }

    @AfterAll
    static void deleteCluster() {
        lab.close();
    }

    private static List<String> show(String name) {
        return List.of("pg-0", "pg-1", "pg-2").stream()
                .map(pod -> sql(pod, "show " + name))
                .toList();
    }

    private static String sql(String pod, String statement) {
        return lab.kubectl("exec", pod, "--", "psql", "-h", "/tmp", "-U", "postgres", "-Atc", statement);
    }

    private static String file() {
        return Lab.API
                .configMaps()
                .inNamespace(lab.namespace)
                .withName("pg-settings")
                .get()
                .getData()
                .get("postgresql.conf");
    }

    @Test
    void aDynamicSettingIsInEffectEverywhereWithNoRestart() {
        Map<String, String> pods = lab.uids("pg");
        String before = file();
        assertThat(lab.dbops("reconfigure", "pg", "--set", "work_mem=16MB")
                        .expect(0)
                        .all())
                .contains("policy reload");
        assertThat(show("work_mem")).containsOnly("16MB");
        assertThat(file()).isEqualTo(before.replace("work_mem = 4MB", "work_mem = 16MB"));

        assertThat(lab.dbops("reconfigure", "pg", "--set", "work_mem=16384kB", "--policy", "rolling")
                        .expect(0)
                        .all())
                .contains("already in effect");
        assertThat(lab.uids("pg")).isEqualTo(pods);
    }

    @Test
    void aValueOutOfRangeOrATypoIsRefusedBeforeAnyWrite() {
        List<String> writes = lab.audit.writes();
        assertThat(refused("--set", "temp_buffers=16MB", "--set", "shared_buffers=900000GB"))
                .contains("shared_buffers", "128kB");
        assertThat(refused("--set", "shared_bufers=1GB")).contains("did you mean shared_buffers");
        assertThat(lab.audit.writes()).isEqualTo(writes);
    }

    @Test
    void whatCouldNeverTakeEffectIsRefusedWithTheReason() {
        assertThat(refused("--set", "log_destination=paper"))
                .contains("PostgreSQL says", "log_destination", "it takes stderr")
                .doesNotContain("paper");
        assertThat(refused("--set", "block_size=4096")).contains("immutable");
        assertThat(refused("--set", "max_connections=10")).contains("as it is managed here, takes 25");
        assertThat(refused("--set", "unix_socket_directories=/run"))
                .contains("own file", "--file patroni.yaml and the key postgresql.parameters.unix_socket_directories");
        assertThat(refused("--set", "wal_log_hints=off")).contains("before version 4");
        assertThat(refused("--set", "max_files_per_process=900", "--policy", "reload"))
                .contains("needs a restart");
        sql("pg-1", "alter system set geqo_effort = 3");
        assertThat(refused("--set", "geqo_effort=7")).contains("pg-1", "ALTER SYSTEM RESET");
    }

    private static String refused(String... flags) {
        String[] words = new String[flags.length + 2];
        words[0] = "reconfigure";
        words[1] = "pg";
        System.arraycopy(flags, 0, words, 2, flags.length);
        return lab.dbops(words).expect(2).all();
    }

    @Test
    void valuesStayTextAndAreComparedAsPostgresSpellsThem() {
        String awkward = "it's #1; $(id) \\ \"x\"";
        lab.dbops(
                        "reconfigure",
                        "pg",
                        "--set",
                        "app.note=" + awkward,
                        "--set",
                        "DateStyle=iso, european",
                        "--set",
                        "wal_keep_size=1024MB",
                        "--set",
                        "log_file_mode=0640")
                .expect(0);
        assertThat(show("app.note")).containsOnly(awkward);
        assertThat(show("wal_keep_size")).containsOnly("1GB");
        assertThat(file()).doesNotContain("wal_keep_size");

        lab.dbops("reconfigure", "pg", "--unset", "datestyle", "--unset", "wal_keep_size")
                .expect(0);
        assertThat(show("datestyle")).containsOnly("ISO, MDY");
        assertThat(show("wal_keep_size")).containsOnly("128MB");
    }

    @Test
    void aValueThatIsTakenButSilencesPatroniStopsAtOneReplica() {
        String before = file();
        assertThat(lab.dbops("reconfigure", "pg", "--set", "datestyle=german")
                        .expect(1)
                        .all())
                .contains("after the reload");
        assertThat(file()).isEqualTo(before);
        assertThat(lab.describe("pg").components().get(0).problem()).isNull();
    }

    @Test
    void maxConnectionsGoesToPatroniAndRisesAndFallsInTheOrderThatPostgresAllows() {
        String before = file();
        lab.ledger.losesNothing("pg", "reconfigure", "pg", "--set", "max_connections=150");
        assertThat(show("max_connections")).containsOnly("150");
        lab.ledger.losesNothing("pg", "reconfigure", "pg", "--set", "max_connections=120");
        assertThat(show("max_connections")).containsOnly("120");
        assertThat(file()).isEqualTo(before);
    }

    @Test
    void aValueThatStopsAMemberFromStartingHurtsOneReplicaAndIsRolledBack() {
        String before = file();
        String primary = lab.primary("pg");
        Map<String, String> pods = lab.uids("pg");
        lab.dbops("reconfigure", "pg", "--set", "shared_preload_libraries=missing")
                .expect(1);

        assertThat(file()).isEqualTo(before);
        assertThat(lab.describe("pg").components().get(0).problem()).isNull();
        assertThat(lab.primary("pg")).isEqualTo(primary);
        assertThat(lab.uids("pg")).containsEntry(primary, pods.get(primary));
        assertThat(lab.uids("pg").values()).filteredOn(pods::containsValue).hasSize(2);
    }

    @Test
    void aValueRejectedOnReloadRestoresTheFileAndARestartThenWorks() {
        String before = file();
        assertThat(lab.dbops("reconfigure", "pg", "--set", "ssl=on").expect(1).all())
                .contains("certificate");
        assertThat(file()).isEqualTo(before);
        lab.dbops("restart", "pg").expect(0);
    }

    @Test
    void patronisDatabaseStoreIsLeftToAnOperatorThatOwnsTheWorkload() {
        lab.kubectl("label", "statefulset", "pg", "application=spilo", "cluster-name=pg", "team=acid");
        try {
            assertThat(lab.dbops("reconfigure", "pg", "--set", "max_connections=177")
                            .expect(2)
                            .all())
                    .contains("Patroni's dynamic configuration", "owned by postgresql pg of Zalando's operator");
            assertThat(lab.dbops("reconfigure", "pg", "--set", "work_mem=7MB", "--dry-run")
                            .expect(0)
                            .all())
                    .doesNotContain("does not read");
        } finally {
            lab.kubectl("label", "statefulset", "pg", "application-", "cluster-name-", "team-");
        }
    }

    @Test
    void aValueFromASecretIsTriedBeforehandAndStaysSecret() {
        lab.kubectl("create", "secret", "generic", "zone", "--from-literal=name=Mars/Olympus");

        Shell.Result refused = lab.dbops("reconfigure", "pg", "--set-from-secret", "timezone=zone/name", "-o", "json")
                .expect(2);

        assertThat(refused.json().path("message").asText()).contains("invalid value for parameter");
        assertThat(refused.all()
                        + Histories.payloads(lab, refused.json().path("id").asText())
                        + lab.audit.requests())
                .doesNotContain("Olympus", "# Memory");
    }

    @Test
    void aLibraryThatLocksEveryoneOutStopsAtOneReplicaAndIsRolledBackByASignal() {
        String before = file();
        Map<String, String> pods = lab.uids("pg");

        Shell.Result failed = lab.dbops(
                        "reconfigure", "pg", "--set", "session_preload_libraries=auto_explian", "-o", "json")
                .expect(1);

        assertThat(failed.json().path("message").asText()).contains("a new login fails");
        assertThat(failed.json().path("leftovers")).isEmpty();
        assertThat(show("session_preload_libraries")).containsOnly("");
        assertThat(file()).isEqualTo(before);
        assertThat(lab.uids("pg")).isEqualTo(pods);
        assertThat(lab.kubectl("logs", lab.primary("pg"))).doesNotContain("auto_explian");
    }

    @Test
    void whatWouldStopWritesIsRefusedBeforehand() {
        assertThat(refused("--set", "default_transaction_read_only=on")).contains("blocks-writes");
        assertThat(refused("--set", "synchronous_standby_names=nobody")).contains("blocks-writes");
    }

    @Test
    void aFileWhoseIncludeIsMissingIsRefusedByTheServersOwnParser(@TempDir Path folder) throws IOException {
        Path local = Files.writeString(folder.resolve("new"), file() + "include 'missing.conf'\n");

        assertThat(refused("--from-file", "postgresql.conf=" + local)).contains("would not start", "missing.conf");
    }

    @Test
    void thePlanSaysThatAChartsHookMayRevertTheDynamicConfiguration() {
        lab.kubectl("annotate", "statefulset", "pg", "meta.helm.sh/release-name=pg");
        try {
            assertThat(lab.dbops("reconfigure", "pg", "--set", "max_connections=177", "--dry-run")
                            .expect(0)
                            .all())
                    .contains("will revert this change", "hook", "max_connections: 177")
                    .doesNotContain("will keep");
        } finally {
            lab.kubectl("annotate", "statefulset", "pg", "meta.helm.sh/release-name-");
        }
    }
}
