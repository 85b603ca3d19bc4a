package dev.dbops.engine.postgres;

import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.CatchUp;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Compares WAL positions. A standby replays all the WAL that it has received before it is promoted, so receipt is enough. */
public record PostgresCatchUp(String container) implements CatchUp {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /** Longer than PgBouncer may take to drain. */
    private static final Duration SYNCHRONOUS_FOR = Duration.ofSeconds(15);

    private static final String SYNCHRONOUS = Scripts.read(PostgresCatchUp.class, "synchronous.sh");
    private static final String PROMOTION = Scripts.read(PostgresCatchUp.class, "promotion.sh");

    /** The leader of a standby cluster is itself in recovery. */
    private static final String POSITION = """
            sql postgres -c "select case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_flush_lsn() end"
            """;

    private static final String AWAIT = """
            tries=0
            while missing=$(sql postgres -c "select greatest(0, '$lsn' - greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn()))") &&
              [ "$missing" != 0 ] && [ $((tries += 1)) -lt 40 ]; do sleep 0.05; done
            echo "$missing"
            """;

    @Override
    public void advance(ComponentState state, Pod primary) {
        PostgresServer.checkpoint(state, primary, container);
    }

    @Override
    public Optional<Pending> awaitReceived(ComponentState state, Pod primary, Pod candidate, boolean mayGoUnchecked) {
        String lsn = PostgresServer.run(state, primary, container, "position", POSITION, LIMIT)
                .strip();
        String missing = lsn.matches("[0-9A-F]+/[0-9A-F]+")
                ? PostgresServer.run(state, candidate, container, "catch-up", "lsn=" + lsn + "\n" + AWAIT, LIMIT)
                        .strip()
                : "";
        if (missing.equals("0") || (missing.isEmpty() && mayGoUnchecked)) {
            return Optional.empty();
        }
        return Pending.of(
                missing.matches("\\d+")
                        ? Pods.name(candidate) + " has not received the last " + missing + " bytes of WAL from "
                                + Pods.name(primary) + ", so its replication is stalled or too slow"
                        : "dbops could not ask PostgreSQL whether " + Pods.name(candidate)
                                + " has received all the WAL");
    }

    @Override
    public Runnable makeSynchronous(ComponentState state, Pod primary, Pod candidate) {
        UnaryOperator<String> call = function -> PostgresServer.run(
                state,
                primary,
                container,
                "synchronous",
                "standby=" + Scripts.quote(Pods.name(candidate)) + "\n" + SYNCHRONOUS + function,
                LIMIT);
        return call.apply("begin_synchronous " + SYNCHRONOUS_FOR.toSeconds()).contains("begun")
                ? () -> Probes.ifResponds(() -> call.apply("end_synchronous"))
                : () -> {};
    }

    /** The last thing that a primary writes is its shutdown checkpoint. */
    @Override
    public LastWrites lastWritesOn(ComponentState state, Pod promoted) {
        return PostgresServer.lines(
                        PostgresServer.run(state, promoted, container, "promotion", PROMOTION, LIMIT), "record")
                .stream()
                .map(record -> record.equals("CHECKPOINT_SHUTDOWN") ? LastWrites.PRESENT : LastWrites.MISSING)
                .findFirst()
                .orElse(LastWrites.UNKNOWN);
    }
}
