package dev.dbops.engine.postgres.migration;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Quantities;
import dev.dbops.engine.Scripts;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.PodLogs;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The logical replication from the side that has the clients to the other. It runs between the pods' addresses, since the Services move. */
record Replication(Pair pair) {
    static final String DROP_SLOTS = Sql.file("drop-slots");
    static final String UNSUBSCRIBE = Sql.file("unsubscribe");
    private static final String SUBSCRIBE = Sql.file("subscribe");
    private static final String WAL_GUARD = Scripts.read(Replication.class, "wal-guard.sh");
    private static final int MOST_ERRORS = 4;
    private static final String MARK = "update dbops_migrate.marker set serial = serial + 1 returning serial;";
    private static final String AWAIT_MARK = """
            do $$ declare began timestamptz := clock_timestamp(); begin
              while (select serial from dbops_migrate.marker) < %1$d and clock_timestamp() < began + interval '2s' loop
                perform pg_sleep(0.005);
              end loop;
            end $$;
            select serial >= %1$d from dbops_migrate.marker;
            """;
    private static final String REPOINT = """
            select regexp_replace(subconninfo, '^host=\\S+', 'host=' || current_setting('dbops.host')) as connection
              from pg_subscription join pg_database d on d.oid = subdbid where subname = 'dbops_migrate' and datname = current_database() \\gset
            alter subscription dbops_migrate connection :'connection';
            """;

    /** Restarts what a restart of either primary has interrupted. */
    void maintain() {
        pair.sides().stream().filter(side -> !side.state().walGuarded()).forEach(side -> guardWal(pair.record(), side));
        String host = pair.live().primary().address();
        List<String> stale = pair.standby().state().subscriptions().stream()
                .filter(each -> !each.host().equals(host))
                .map(Side.Subscription::database)
                .toList();
        if (!stale.isEmpty()) {
            pair.standby()
                    .primary()
                    .sh(Sql.runInEach(stale, database -> Sql.UNLOGGED + Sql.with("host", host) + REPOINT));
        }
    }

    static void guardWal(PairingRecord record, Side side) {
        Long limit = record.terms().maxWal();
        side.primary()
                .sh(Sql.variable("max_wal_kib", (limit == null ? Long.MAX_VALUE : limit) / 1024)
                        + Sql.variable("drop_slots", DROP_SLOTS)
                        + WAL_GUARD);
    }

    /** Subscribes the standby's databases to their slots on the live side. */
    void subscribe() {
        String connection = "host=" + pair.live().primary().address() + " port="
                + pair.live().state().port() + " connect_timeout=10 user=dbops_migrate password="
                + pair.store().password(pair.record().id()) + " dbname=";
        pair.standby()
                .primary()
                .sh(Sql.runInEach(
                        pair.databases(),
                        database -> Sql.UNLOGGED
                                + Sql.with("connection", connection + Sql.connectionValue(database))
                                + Sql.with("slot", pair.record().slot(database))
                                + SUBSCRIBE));
    }

    /** Returns the shell command that logs in from one side's pod to a server, and prints its system identifier. */
    String identify(String host, int port) {
        return "PGPASSWORD=" + pair.store().password(pair.record().id())
                + " PGOPTIONS=$neutral PGSSLMODE=prefer PGCONNECT_TIMEOUT=3 psql -XwAtq -h " + Scripts.quote(host)
                + " -p " + port
                + " -U dbops_migrate -d 'dbname=postgres replication=database' -c IDENTIFY_SYSTEM | cut -d '|' -f 1\n";
    }

    /** Waits until a change takes less than two seconds to arrive. Fails if an apply worker keeps ending for {@code patience}. */
    void catchUp(Duration patience) {
        Pair seen = pair;
        Stopwatch stalled = Stopwatch.createStarted();
        while (true) {
            List<Long> marks = mark();
            if (arrived(marks)) {
                return;
            }
            do {
                Pair now = pair.readAgain().requireIntact();
                new Replication(now).maintain();
                Optional<String> stopped = withoutSteadyWorker(seen, now);
                if (stopped.isEmpty()) {
                    stalled.reset().start();
                } else if (stalled.elapsed().compareTo(patience) > 0 || errors(now) - errors(pair) >= MOST_ERRORS) {
                    Server server = now.standby().primary();
                    throw new PermanentFailure("the replication of the database " + stopped.get()
                            + " keeps failing" + Failures.NEXT + "read why in "
                            + PodLogs.command(server.pod(), server.container()));
                }
                Heartbeat.beat(stopped.map(database -> "the apply worker of " + database + " is not running")
                        .orElse("lag " + Quantities.formatBytes(Pair.lag(now.live()))));
                seen = now;
            } while (!arrived(marks));
        }
    }

    boolean caughtUp() {
        return arrived(mark());
    }

    private List<Long> mark() {
        return pair.live()
                .primary()
                .sh(Sql.runInEach(pair.databases(), database -> MARK))
                .lines()
                .map(Long::valueOf)
                .toList();
    }

    private boolean arrived(List<Long> marks) {
        String script = pair.databases().stream()
                .map(database -> "arrived=$("
                        + Sql.run(
                                database,
                                AWAIT_MARK.formatted(marks.get(pair.databases().indexOf(database))))
                        + ")\n[ \"$arrived\" = t ] || exit 0\n")
                .collect(joining());
        return pair.standby().primary().sh(script + "echo arrived").strip().equals("arrived");
    }

    private static long errors(Pair pair) {
        return pair.standby().state().subscriptions().stream()
                .mapToLong(Side.Subscription::errors)
                .max()
                .orElse(0);
    }

    private static Optional<String> withoutSteadyWorker(Pair before, Pair now) {
        return now.standby().state().subscriptions().stream()
                .filter(each -> each.worker() == null
                        || !before.standby().state().subscriptions().contains(each))
                .map(Side.Subscription::database)
                .findFirst();
    }
}
