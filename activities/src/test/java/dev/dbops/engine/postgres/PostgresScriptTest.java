package dev.dbops.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.engine.FakeContainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** server.sh and survey.sh. The fake psql lies beside the server's program, and not on the PATH. */
class PostgresScriptTest {
    private FakeContainer container;
    private Path data;

    @BeforeEach
    void create(@TempDir Path root) throws IOException {
        container = new FakeContainer(root.toRealPath());
        data = container
                .write("data/postmaster.pid", "20\n/data\n1\n5433\n/sockets\n")
                .getParent();
        Files.createSymbolicLink(
                data.resolve("pg_wal"), container.write("wal/segment", "").getParent());
        container.process(10, List.of("postgres"));
        container.process(20, List.of(container.root + "/bin/15/postgres", "-D", data.toString()));
    }

    @Test
    void aPrimaryTellsWhereItsDataReallyIsAndWhatIsUnlogged() {
        psql("", false);

        PostgresServer server = ask();

        assertThat(server.directories()).containsExactly(data.toString(), container.root + "/wal");
        assertThat(server.freeKib()).isPresent();
        assertThat(server.unlogged()).containsExactly("postgres.t", "my shop.t");
        assertThat(calls()).containsOnly("postgres: /sockets 5433");
    }

    @Test
    void aReplicaIsAskedOnlyOnce() {
        psql("", true);

        assertThat(ask().state().inRecovery()).isTrue();
        assertThat(calls()).hasSize(1);
    }

    @Test
    void aSocketThatTurnsUsAwayLeadsToTcpWithPatronisLogin() {
        container.env.put("PGUSER", "app");
        container.env.put("PATRONI_SUPERUSER_USERNAME", "admin");
        container.env.put("PATRONI_SUPERUSER_PASSWORD", "one");
        psql("[ $3 = 127.0.0.1 ] || exit 2", true);

        assertThat(ask().state()).isNotNull();
        assertThat(calls()).containsExactly("admin:one /sockets 5433", "admin:one 127.0.0.1 5433");
    }

    @Test
    void aFailedQueryIsNotSentAgainAndTheDirectoriesAreStillKnown() {
        psql("exit 1", false);

        PostgresServer server = ask();

        assertThat(server.state()).isNull();
        assertThat(server.directories()).hasSize(2);
        assertThat(calls()).hasSize(1);
    }

    @Test
    void withNoServerNothingIsKnown() {
        psql("", false);
        container.process(20, List.of("pg_basebackup", "-D", data.toString()));

        assertThat(ask().directories()).isEmpty();
        assertThat(calls()).isEmpty();
    }

    private void psql(String first, boolean inRecovery) {
        container.install("15/psql", """
                echo "$PGUSER:$PGPASSWORD $3 $5" >>calls
                %s
                case ${11} in
                  *json_build_object*) echo '{"inRecovery": %s}' ;;
                  *datname*) echo postgres; echo my shop ;;
                  *) echo "unlogged $PGDATABASE.t" ;;
                esac
                """.formatted(first, inRecovery));
    }

    private List<String> calls() {
        return container.read("calls").lines().toList();
    }

    private PostgresServer ask() {
        return PostgresServer.ask(container.state(), FakeContainer.POD, "pg");
    }
}
