package dev.dbops.e2e.chaos;

import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Attribution.Window;
import dev.dbops.e2e.conformance.MongoWitness;
import dev.dbops.e2e.conformance.MySqlWitness;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Kills, freezes or occupies a primary from inside its pod. The pod and its files stay, and the fault ends by itself. */
final class Blow {
    final String victim;

    private final boolean silences;
    private final Instant sent = Instant.now();
    private final CompletableFuture<Outcome> outcome;

    private record Outcome(Optional<Instant> landed, Instant ended) {}

    /**
     * An unforeseeable blow has Redis save first. Otherwise the blow itself would destroy the only copy of old writes
     * in a member that is just being told to stop, or that comes back from its last snapshot.
     */
    Blow(Judge judge, String victim, Fate fate, Duration length, boolean foreseeable) {
        Database database = judge.subject().database;
        this.victim = victim;
        this.silences = fate == Fate.PRIMARY_FROZEN || (fate == Fate.PRIMARY_BUSY && database == Database.REDIS);
        String save = database == Database.REDIS && !foreseeable ? "redis-cli save | grep -qx OK\n" : "";
        String script = "set -e; seconds=" + length.toSeconds() + "; ids=$(" + database.processScript() + ")\n" + save
                + "date +%s%3N; set +e\n" + script(database, fate);
        this.outcome = Background.supply(() -> outcome(judge.exec(victim, script)));
    }

    /** A container's first process cannot be killed or frozen from inside, unless the pod shares its processes. */
    static String exposed(Variant variant) {
        return variant.subject().patroni()
                ? variant.manifest()
                : Variation.edit(variant.manifest(), "      containers:", "      shareProcessNamespace: true\n$0");
    }

    /** Waits for its end. Empty if it never landed, because the pod was just going. */
    Optional<Window> await() {
        return outcome.join()
                .landed()
                .map(landed -> new Window(sent, outcome.join().ended()));
    }

    /** Whether the victim could answer nobody for all of that time, with a second to spare at either end. */
    boolean silenced(Instant from, Instant to) {
        return silences
                && outcome.join().ended().isAfter(to.plusSeconds(1))
                && outcome.join()
                        .landed()
                        .filter(landed -> landed.plusSeconds(1).isBefore(from))
                        .isPresent();
    }

    private static Outcome outcome(Shell.Result result) {
        return new Outcome(
                result.out()
                        .lines()
                        .findFirst()
                        .filter(line -> line.matches("\\d+"))
                        .map(line -> Instant.ofEpochMilli(Long.parseLong(line))),
                Instant.now());
    }

    private static String script(Database database, Fate fate) {
        return switch (fate) {
            case PRIMARY_KILLED -> "kill -KILL $ids";
            case PRIMARY_FROZEN -> "kill -STOP $ids; sleep $seconds; kill -CONT $ids";
            case PRIMARY_BUSY -> busy(database);
            default -> throw new IllegalArgumentException(fate + " is no blow");
        };
    }

    private static String busy(Database database) {
        return switch (database) {
            case POSTGRES -> Database.PSQL + " -c \"begin; lock table ledger; select pg_sleep($seconds); commit\"";
            case REDIS -> """
                    redis-cli eval "local last = redis.call('time')[1] + $seconds \
                    while redis.call('time')[1] + 0 < last do end" 0
                    """;
            case ETCD -> "timeout $seconds sh -c 'while :; do etcdctl defrag; sleep 0.3; done'";
            case MONGODB ->
                MongoWitness.LAB
                        .command("db.fsyncLock(); sleep(process.env.seconds * 1000); db.fsyncUnlock()")
                        .replace("mongosh", "seconds=$seconds mongosh");
            case MYSQL_GROUP, MYSQL_CLASSIC ->
                MySqlWitness.CLIENT + " -e \"LOCK TABLES ledger.ledger WRITE; DO SLEEP($seconds)\"";
        };
    }
}
