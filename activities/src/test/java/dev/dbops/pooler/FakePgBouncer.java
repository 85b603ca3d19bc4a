package dev.dbops.pooler;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.FakeContainer;
import dev.dbops.kubernetes.Kubernetes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A container with a PgBouncer whose console and signals are scripts, and whose state is the files in state/. */
final class FakePgBouncer {
    /** The primary, as /proc/net/tcp spells it. */
    static final String SERVER = "0500000A:1538";

    /** Above any that Linux gives out. */
    private static final int PID = 4_200_000;

    private static final String LISTENER = "0: 00000000:1920 00000000:0000 0A 0:0 0:0 0 0 0 71\n";
    private static final String CONNECTION = "1: 0900000A:9C40 " + SERVER + " 01 0:0 0:0 0 0 0 72\n";

    private static final String PSQL = """
            cd "$ROOT/state"
            row() { printf '%s' "$1"; shift; printf '\\0%s' "$@"; echo; }
            refuse() { echo "ERROR:  $1" >&2; status=1; }
            is() { [ -f "$1" ] && echo "$2" || echo "$3"; }
            run() {
              echo "$1" >>commands
              name=${1#* \\"}; name=${name%\\"}
              case $1 in
                'SHOW VERSION') echo version ;;
                'SHOW CONFIG') row key value; for key in min_pool_size server_login_retry; do row $key "$(cat $key)"; done ;;
                'SHOW STATE') [ -f old ] && refuse 'invalid command' || { row key value; row paused "$(is paused yes no)"; } ;;
                'SHOW DATABASES')
                  row name host port pool_mode paused
                  for db in app other pgbouncer; do row $db $db-host 5432 '' "$(is paused-$db 1 0)"; done
                  [ ! -f forger ] || row "$(cat forger)" app-host 5432 '' 0 ;;
                'SHOW POOLS')
                  row database sv_login; row app "$(is login 1 0)"
                  [ ! -f login ] || [ "$(grep -c POOLS commands)" -lt 3 ] || rm login ;;
                'SHOW CLIENTS') row link database user addr application_name; row '' app idler 10.0.0.1 ''; row 0x1 app ann 10.0.0.2 report ;;
                SET*) set -- $1; echo "$4" | tr -d "'" >"$2" ;;
                PAUSE*)
                  [ ! -f paused ] || { refuse 'already suspended/paused'; return; }
                  [ ! -f login ] || : >login-broken
                  if [ "$1" = PAUSE ]; then : >paused; else : >"paused-$name"; fi
                  [ ! -f transaction ] || exec sleep 600 ;;
                RESUME*)
                  cat server_login_retry >retry-at-resume
                  if [ -f deaf ]; then refuse 'no'
                  elif [ "$1" != RESUME ]; then rm "paused-$name"
                  elif [ -f closing ]; then refuse 'pooler is shutting down'
                  elif [ -f paused ]; then rm paused
                  else refuse 'pooler is not paused/suspended'; fi ;;
              esac
            }
            echo "$*" >>arguments
            [ ! -f no-console ] || { echo "could not connect with $PGPASSWORD" >&2; exit 2; }
            [ ! -f password ] || [ "$PGPASSWORD" = "$(cat password)" ] || exit 2
            status=0
            while [ $# != 0 ]; do
              [ "$1" != -c ] || run "$2"
              shift
            done
            exit $status
            """;

    private static final String SIGNAL = """
            cd "$ROOT/state"
            [ ! -f another-user ] || exit 1
            [ "$1" = 0 ] || echo "$1" >>signals
            case $1 in
              USR1) : >paused; [ -f transaction ] || { grep -v ' 01 ' ../proc/net/tcp >tcp; cat tcp >../proc/net/tcp; } ;;
              USR2) [ -f closing ] || rm -f paused ;;
            esac
            exit 0
            """;

    final FakeContainer container;
    final PgBouncer pod;

    FakePgBouncer(Path root) {
        container = new FakeContainer(root);
        pod = in(container, "cut", "id", "ls", "stat");
        container.replace("/proc/$pid", root + "/proc/$pid");
        container.replace("/proc/net/", root + "/proc/net/");
        container.replace("kill \"-$1\" $pids", "send-signal \"$1\"");
        // The container waits for all that has this descriptor, and the process that keeps the time outlives the
        // script.
        container.replace("exec </dev/null >/dev/null 2>&1", "exec </dev/null >/dev/null 2>&1 3>&-");
        container.replace("/proc/uptime", "/proc/uptime"); // the real clock
        container.install("psql", PSQL);
        container.install("send-signal", SIGNAL);
        container.write("dev/shm/.keep", "");
        container.write("proc/net/tcp", LISTENER + CONNECTION);
        container.process(PID, List.of("/usr/sbin/pgbouncer", root + "/pgbouncer.ini"));
        startedAt(100);
        configure("* = host=app-host", "");
        set("min_pool_size", "0");
        set("server_login_retry", "15");
    }

    /** Gives the container these programs too. */
    static PgBouncer in(FakeContainer container, String... programs) {
        for (String program : programs) {
            Optional<Path> found = FakeContainer.onThisMachine(program).findFirst();
            assumeTrue(found.isPresent(), "needs " + program);
            container.link(program, found.get());
        }
        return new PgBouncer(
                new ComponentState(
                        new Kubernetes(null, container),
                        new ClusterRef("shop", "pg"),
                        "db",
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null),
                FakeContainer.POD,
                "db");
    }

    void configure(String databases, String settings) {
        container.write(
                "pgbouncer.ini", "[databases]\n" + databases + "\n[pgbouncer]\nlisten_addr = *\n" + settings + "\n");
    }

    void startedAt(int tick) {
        container.write("proc/" + PID + "/stat", PID + " (pgbouncer) " + "0 ".repeat(19) + tick + " 0\n");
    }

    /** Up to 1.24 that closes the console too. */
    void sigterm(boolean keepsConsole) {
        given("closing");
        container.write("proc/net/tcp", container.read("proc/net/tcp").replace(LISTENER, ""));
        if (!keepsConsole) {
            given("no-console");
        }
    }

    void dropServerConnections() {
        container.write("proc/net/tcp", LISTENER);
    }

    void exit() {
        container.write("proc/" + PID + "/comm", "sh\n");
    }

    void given(String... facts) {
        Stream.of(facts).forEach(fact -> set(fact, ""));
    }

    void set(String name, String value) {
        container.write("state/" + name, value + "\n");
    }

    void noLonger(String fact) {
        try {
            Files.delete(container.root.resolve("state/" + fact));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    boolean is(String fact) {
        return Files.exists(container.root.resolve("state/" + fact));
    }

    String get(String name) {
        return container.read("state/" + name).strip();
    }

    List<String> leftovers() {
        return Stream.of(container.root.resolve("dev/shm").toFile().list())
                .filter(name -> name.startsWith("dbops"))
                .toList();
    }
}
