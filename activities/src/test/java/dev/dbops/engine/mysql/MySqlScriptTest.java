package dev.dbops.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.configuration.PodExec;
import dev.dbops.engine.FakeContainer;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** login.sh, clone.sh, next-start.sh and empty.sh. */
class MySqlScriptTest {
    private static final Client CLIENT = new Client("db");
    private static final Duration LIMIT = Duration.ofMinutes(1);

    /** It reads includes as the server does, and knows the option max-connections. */
    private static final String MYSQLD = """
            echo "$*" >>"$ROOT/parsed"
            options() {
              while read -r first rest; do
                case $first in
                  '!include') options <"$rest" ;;
                  '!includedir') for file in "$rest"/*.cnf; do options <"$file"; done ;;
                  [a-z]*) printf '%s ' "--$first" ;;
                esac
              done
            }
            case $* in
              --no-defaults*) printf 'Default options are read from the following files:\\n%s\\n' "$ROOT/none.cnf $ROOT/etc/my.cnf ~/.my.cnf" ;;
              *--print-defaults) echo 'mysqld would have been started with:'; options <"${1#*=}" ;;
              *--validate-config) ! options <"${1#*=}" | grep -q time_zone || { echo "[ERROR] unknown variable 'time_zone=1'." >&2; exit 1; } ;;
              *--help) printf '  --max-connections=# The most\\ndatadir   /built/in/\\n' ;;
            esac
            """;

    private FakeContainer container;

    @BeforeEach
    void create(@TempDir Path root) throws IOException {
        container = new FakeContainer(root.toRealPath());
        Stream.of("mkdir", "mktemp", "mv")
                .filter(tool -> !container.root.resolve("bin/" + tool).toFile().exists())
                .forEach(tool -> container.link(
                        tool, FakeContainer.onThisMachine(tool).findFirst().orElseThrow()));
        container.write("dev/shm/.keep", "");
        container.replace(
                "/proc/net/unix",
                container
                        .write("sockets", "0: 1 /run/mysqlx.sock\n0: 2 /run/mysqld/mysqld.sock\n")
                        .toString());
        container.replace("/proc/self/mountinfo", container.write("mounts", "").toString());
        container.process(1, List.of("mysqld"));
        container.install("mysql", "echo \"$MYSQL_PWD\" >password; echo \"$*\" >arguments; cat >>statements");
        container.install("mysqld", MYSQLD);
    }

    private Client.Reply ask() {
        return CLIENT.run(container.state(), FakeContainer.POD, "SELECT 1;");
    }

    @Test
    void everySessionHasItsLimitsAndNoSchemaOfAUserAndThePasswordIsOnNoCommandLine() {
        container.env.put(
                "MYSQL_ROOT_PASSWORD_FILE",
                container.write("secret", "hunter2\n").toString());

        ask().required();

        assertThat(container.read("password")).isEqualTo("hunter2\n");
        assertThat(container.read("arguments"))
                .startsWith("--no-defaults")
                .contains("--socket=/run/mysqld/mysqld.sock", "--database=information_schema")
                .contains("lock_wait_timeout = 10", "max_execution_time = 20000", "max_statement_time = 20")
                .doesNotContain("hunter2");
    }

    @Test
    void withNoPasswordTheClientsOwnFilesCount() {
        ask().required();

        assertThat(container.read("arguments")).doesNotContain("--no-defaults");
    }

    @Test
    void withNoServerNoClientIsStarted() {
        container.process(1, List.of("sleep"));

        assertThat(ask().noServer()).isTrue();
        assertThat(container.read("arguments")).isEmpty();
    }

    @Test
    void aCloneLeavesTheGroupAndTurnsClientsAwayBeforeItIsWritableAndItsPasswordStaysText() {
        container.env.put("MYSQL_ROOT_PASSWORD", "it's\\$(x)");

        CLIENT.shell(
                        container.state(),
                        FakeContainer.POD,
                        "host=donor port=3306\n" + Scripts.read(Client.class, "clone.sh"),
                        LIMIT)
                .required();

        assertThat(container.read("statements"))
                .containsSubsequence(
                        "STOP GROUP_REPLICATION",
                        "offline_mode = ON",
                        "super_read_only = OFF",
                        "FROM 'root'@'donor':3306 IDENTIFIED BY 'it\\'s\\\\$(x)';");
    }

    private Options options(Options.Depth depth, Map<String, String> drafts) {
        return Options.read(
                new PodExec(container.state(), FakeContainer.POD, "db"), depth, drafts, List.copyOf(drafts.keySet()));
    }

    @Test
    void aDraftIsReadInItsPlaceAmongTheIncludedFiles() {
        container.write("etc/my.cnf", "[mysqld]\nport=1\n!includedir " + container.root + "/conf.d\n");
        Path drafted = container.write("conf.d/a.cnf", "[mysqld]\nold=1\n");
        container.write("conf.d/b.cnf", "[mysqld]\nmax_connections=7\n");

        Options options = options(
                Options.Depth.LIST,
                Map.of(drafted.toString(), "[mysqld]\nmax_connections=9\nsome.component=1\ntime_zone=1\n"));

        assertThat(options.files())
                .isEqualTo(Map.of(
                        "datadir", "/built/in/",
                        "port", "1",
                        "max_connections", "7",
                        "some.component", "1",
                        "time_zone", "1"));
        assertThat(options.optionError()).isPresent();
        assertThat(options.known()).containsExactly("max_connections");
        assertThat(container.read("conf.d/a.cnf")).contains("old=1");
        assertThat(container.root.resolve("dev/shm").toFile().list()).containsExactly(".keep");
    }

    @Test
    void theServersOwnFlagsCountButItsDataDirectoryIsNotTouched() {
        Path file = container.write("own.cnf", "[mysqld]\nport=2\n!include " + container.root + "/copied.cnf\n");
        container.write("copied.cnf", "[mysqld]\nmax_connections=7\n");
        container.process(1, List.of("mysqld", "--defaults-file=" + file, "--datadir=/data"));

        Options options = options(Options.Depth.VALIDATE, Map.of("/staged/x.cnf", "[mysqld]\nmax_connections=9\n"));

        assertThat(options.files()).isEqualTo(Map.of("port", "2", "max_connections", "9"));
        assertThat(options.next("datadir")).contains("/data");
        assertThat(container.read("parsed"))
                .containsPattern("--datadir=/data --datadir=\\S+/\\.data .*--validate-config");
    }

    @Test
    void aServerThatWouldTakeValidationForAStartIsOnlyAskedToPrint() {
        options(Options.Depth.READ, Map.of());

        assertThat(container.read("parsed")).contains("--print-defaults").doesNotContain("--validate-config");
    }

    private PodShell.Result empty(String... others) {
        Stream.concat(
                        Stream.of(
                                        "auto.cnf ibdata1 mysql.ibd undo_001 #ib_16384_0.dblwr #innodb_redo/#ib_redo5 binlog.index binlog.000007"
                                                + " ca.pem db-0.pid mysql/slow_log.CSV shop/t.ibd lost+found/1 .hidden")
                                .flatMap(names -> Stream.of(names.split(" "))),
                        Stream.of(others))
                .forEach(name -> container.write("data/" + name, "x"));
        return container.run(
                FakeContainer.POD,
                "db",
                List.of(
                        "sh",
                        "-c",
                        Scripts.read(Client.class, "empty.sh"),
                        "sh",
                        container.root + "/data",
                        "mysql",
                        "shop"),
                null,
                LIMIT);
    }

    @Test
    void theServersOwnFilesGo() {
        assertThat(empty().succeeded()).isTrue();
        assertThat(container.root.resolve("data").toFile().list()).containsExactlyInAnyOrder("lost+found", ".hidden");
    }

    @ParameterizedTest
    @ValueSource(strings = {"keyring", "saved/t.ibd", "shop/dump.sql", "shop/old/t.ibd", "ibdata1.bak", "dump.202601"})
    void besideABackupOrAKeyringNothingGoes(String foreign) {
        PodShell.Result result = empty(foreign);

        assertThat(result.succeeded()).isFalse();
        assertThat(result.output()).startsWith("dbops: nothing was removed, because " + foreign.replaceAll("/.*", ""));
        assertThat(List.of(foreign, "ibdata1", "shop/t.ibd"))
                .allSatisfy(name -> assertThat(container.read("data/" + name)).isEqualTo("x"));
    }

    @Test
    void aVolumeMountedBelowIsNeverEntered() {
        container.write("mounts", "1 0 8:1 / " + container.root + "/data/shop rw - ext4 /dev/sdb rw\n");

        assertThat(empty().output()).contains("is another volume");
        assertThat(container.read("data/shop/t.ibd")).isEqualTo("x");
    }
}
