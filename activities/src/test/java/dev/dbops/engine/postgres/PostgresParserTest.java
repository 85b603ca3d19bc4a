package dev.dbops.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.engine.FakeContainer;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Effect;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** parse.sh. The fake postgres follows includes, lets the last line win, and takes any value but "bad". */
class PostgresParserTest {
    private static final FileRef FILE = new FileRef("settings", "postgresql.conf");

    private FakeContainer container;

    @BeforeEach
    void create(@TempDir Path root) throws IOException {
        container = new FakeContainer(root.toRealPath());
        for (String tool : List.of("mkdir", "mktemp")) {
            if (container.root.resolve("bin/" + tool).toFile().exists()) {
                continue;
            }
            container.link(tool, FakeContainer.onThisMachine(tool).findFirst().orElseThrow());
        }
        container.write("dev/shm/.keep", "");
        container.write("data/postgresql.conf", "INCLUDE = '../settings/postgresql.conf' # ours\nport = 5432\n");
        container.write("settings/postgresql.conf", "work_mem = 1\n");
        container.write("settings/conf.d/late.conf", "work_mem = 9");
        container.write("data/postmaster.pid", "20\n");
        container.process(20, List.of("postgres", "-D", container.root + "/data"));
        container.install("postgres", """
                lines() (
                  [ -f "$1" ] || { echo "could not open configuration file \\"$1\\""; exit; }
                  while read -r name value; do
                    path=$(echo "$value" | sed "s/^[^']*'//; s/'.*//")
                    case $path in /*) ;; *) path=${1%/*}/$path ;; esac
                    case $name in
                      include | INCLUDE) lines "$path" ;;
                      include_dir) for file in "$path"/*.conf; do lines "$file"; done ;;
                      *) echo "$name $value" ;;
                    esac
                  done <"$1"
                )
                all=$(lines "${5#*=}")
                echo "$all" | sed -n 's/^\\(.*\\) = bad$/LOG:  invalid value for parameter "\\1": "bad"/p; /^could not/p' | grep . && exit 1
                echo "$all" | sed -n "s/^$2 = //p" | sed -n '$p'
                """);
    }

    private void parse(String draft) {
        PodExec member = new PodExec(
                container.state(),
                FakeContainer.POD,
                "db",
                List.of(new MountedFile(FILE, "db", container.root + "/settings/postgresql.conf", true)),
                null);
        new PostgresParser(member)
                .validate(
                        List.of(new FileDiff(FILE, Syntax.POSTGRESQL, "", draft, null)),
                        List.of(new SettingDiff(FILE, "work_mem", "1", "2", null, false, Effect.RELOAD, List.of())));
    }

    @Test
    void aSoundDraftPassesAndLeavesNothingBehind() {
        parse("include_dir 'conf.d'\n# include 'nothing'\nwork_mem = 2\n");

        assertThat(container.root.resolve("dev/shm").toFile().list()).containsExactly(".keep");
        assertThat(container.read("settings/postgresql.conf")).isEqualTo("work_mem = 1\n");
    }

    @Test
    void aValueThatALaterIncludeOverridesIsRefused() {
        assertThatThrownBy(() -> parse("work_mem = 2\ninclude_dir 'conf.d'\n"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("work_mem is also set in a file that PostgreSQL reads later");
    }

    @Test
    void aFaultInAnIncludedFileIsRefusedWithoutItsValue() {
        container.write("settings/other.conf", "timezone = bad\n");

        assertThatThrownBy(() -> parse("include other.conf\nwork_mem = 2\n"))
                .hasMessageContaining("invalid value for parameter \"timezone\"")
                .hasMessageNotContaining("bad");
        assertThatThrownBy(() -> parse("include 'missing.conf'\n"))
                .hasMessageContainingAll("could not open", "missing.conf");
    }
}
