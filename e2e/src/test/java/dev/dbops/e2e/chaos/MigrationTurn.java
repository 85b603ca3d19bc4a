package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.DirectWriters.Ack;
import dev.dbops.e2e.chaos.Round.Turn;
import dev.dbops.e2e.conformance.Manifest;
import dev.dbops.e2e.migrate.Migrating;
import dev.dbops.kubernetes.Pods;
import dev.dbops.migrate.Pairing;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A migration from PostgreSQL 15 to 17, its way back, and the end of that. The fate befalls the first or the second. One side takes writes at a time,
 * the Service leads to it, and it has every write that either side has acknowledged.
 */
final class MigrationTurn {
    private static final String OLD = "pg";
    private static final String TRACES = """
            select rolname from pg_roles where rolname like 'dbops%' union all select slot_name from pg_replication_slots where slot_name like 'dbops%'
            union all select pubname from pg_publication union all select subname from pg_subscription union all select evtname from pg_event_trigger
            union all select tgname from pg_trigger where not tgisinternal union all select nspname from pg_namespace where nspname like 'dbops%'""";

    private final Fates fates;
    private final Verdict verdict;
    private final Judge judge;
    private final Tally tally;
    private final int serial;
    private final String target;

    /** The sides that have had the clients, in order. */
    private final List<String> served = new ArrayList<>(List.of(OLD));

    MigrationTurn(Fates fates, Verdict verdict) {
        this.fates = fates;
        this.verdict = verdict;
        this.judge = fates.judge;
        this.tally = fates.tally;
        this.serial = tally.nextSerial();
        this.target = "new-" + serial;
    }

    static String logical(Subject subject, String yaml) {
        return subject.patroni()
                ? Variation.edit(yaml, "use_pg_rewind: true", "$0, parameters: {wal_level: logical}")
                : Variation.edit(yaml, "-k /tmp", "$0 -c wal_level=logical");
    }

    /** Before the ledger makes its own table, which has no key. */
    static void prepare(Judge judge, String primary) {
        Lab.needImage("trixie");
        judge.sql(primary, "create table ledger (run text, n int, primary key (run, n))");
    }

    void take(Turn turn) {
        Move move = judge.subject() == Subject.PG_FIXED
                ? intoDeployed()
                : Move.unjudged(Verb.MIGRATE, serial, "--to", target, "--image", Migrating.NEW_IMAGE);
        DirectWriters writers = new DirectWriters(judge, List.of(OLD, target));
        writers.reachAll();
        boolean held =
                Background.looking(writers::reachAll, () -> thereAndBack(move, turn.fate(), new Random(turn.seed())));
        account(move, writers.stop());
        if (held) {
            finish(move);
        }
    }

    /** dbops makes no copy of a cluster with fixed roles. */
    private Move intoDeployed() {
        String yaml = new Manifest(Lab.manifest("postgres"))
                .edit("\\bpg\\b", target)
                .on("trixie")
                .yaml();
        Runs.patiently(() -> judge.lab().with(target, logical(Subject.PG_ALONE, yaml)));
        return Move.unjudged(Verb.MIGRATE, serial, "--to", target);
    }

    /** Returns whether it broke no rule. Only a failover of the struck primary may end the way back. */
    private boolean thereAndBack(Move move, Fate fate, Random random) {
        boolean onTheWayBack = random.nextInt(3) == 0;
        Fate first = onTheWayBack ? Fate.LEFT_ALONE : fate;
        OperationStatus there = fates.drawn(move, first, random);
        settle(there, target, first);
        for (int attempt = 0;
                attempt < 3
                        && tally.clean()
                        && live().equals(target)
                        && pairing().isPresent();
                attempt++) {
            Move back = Move.unjudged(Verb.WAY_BACK, tally.nextSerial());
            Fate second = onTheWayBack && attempt == 0 ? fate : Fate.LEFT_ALONE;
            settle(
                    fates.followUp(
                            there.phase() == Phase.SUCCEED
                                    ? back.as("undo", there.id())
                                    : back.as("migrate", target, "--to", OLD),
                            second,
                            random),
                    OLD,
                    second);
        }
        if (tally.clean()
                && live().equals(target)
                && !(fate.blow() && judge.subject().patroni())) {
            tally.violation("no way back", move.id(), "the clients are still on " + target);
        }
        return tally.clean();
    }

    private void settle(OperationStatus status, String wanted, Fate fate) {
        if (status.phase() == Phase.SUCCEED && !fate.blow()) {
            tally.check(
                    "false success", status.id(), () -> assertThat(soleWriter()).isEqualTo(wanted));
        } else if (status.phase() != Phase.SUCCEED) {
            Shell.pause(Duration.ofSeconds(5)); // a terminated activity runs on until it misses a heartbeat
        }
        tally.check("left unsettled", status.id(), () -> {
            Shell.eventually(() -> {
                assertThat(pairing()
                                .filter(pairing ->
                                        pairing.operation() != null || pairing.copying() || pairing.problem() != null))
                        .isEmpty();
                soleWriter();
            });
            String live = soleWriter();
            if (!live.equals(live())) {
                served.add(live);
            }
        });
        if (tally.clean() && status.phase() == Phase.SUCCEED) {
            tally.check("false success", status.id(), () -> assertThat(live()).isEqualTo(wanted));
        } else if (tally.clean() && fate == Fate.CANCELLED && status.leftovers().isEmpty()) {
            tally.check(
                    "cancelled, but done", status.id(), () -> assertThat(live()).isNotEqualTo(wanted));
        }
    }

    /** Asserts that one member of the two sides takes writes, and that the Service leads to it alone. Returns its side. */
    private String soleWriter() {
        List<String> old = Pods.names(judge.membersOf(OLD));
        List<String> writers = writersAmong(Stream.concat(old.stream(), Pods.names(judge.membersOf(target)).stream())
                .toList());
        assertThat(writers).as("the members that take writes").hasSize(1);
        Map<String, String> selector = Lab.API
                .services()
                .inNamespace(judge.lab().namespace)
                .withName("pg-primary")
                .require()
                .getSpec()
                .getSelector();
        assertThat(Pods.names(Lab.API
                        .pods()
                        .inNamespace(judge.lab().namespace)
                        .withLabels(selector)
                        .list()
                        .getItems()))
                .as("the pods behind the Service")
                .isEqualTo(writers);
        return old.containsAll(writers) ? OLD : target;
    }

    private void account(Move move, List<Ack> acks) {
        Set<String> stored = Set.copyOf(
                judge.sql(livePrimary(), "select id from direct").lines().toList());
        List<Ack> counted = acks.stream()
                .filter(ack -> stored.contains(ack.id()) || !fates.attribution().databasesOwn(ack.asLoss()))
                .toList();
        tally.add("direct writes in migrations", acks.size(), move.id() + " to " + DirectWriters.stretches(acks));
        tally.check(
                "lost writes",
                move.id(),
                () -> assertThat(counted)
                        .filteredOn(ack -> !stored.contains(ack.id()))
                        .isEmpty());
        tally.check(
                "two writers",
                move.id(),
                () -> assertThat(DirectWriters.stretches(counted)).isEqualTo(served));
    }

    /** The side with the clients is left with nothing of the migration's. */
    private void finish(Move move) {
        if (pairing().isPresent()) {
            fates.followUp(Move.unjudged(Verb.FINISH, tally.nextSerial(), "--finish"));
        }
        tally.check(
                "left behind",
                move.id(),
                () -> Shell.eventually(
                        () -> assertThat(judge.sql(livePrimary(), TRACES)).isEmpty()));
        if (live().equals(OLD)) {
            verdict.heals(move);
        }
    }

    private String livePrimary() {
        List<String> writers = writersAmong(Pods.names(judge.membersOf(live())));
        assertThat(writers).as("the members of %s that take writes", live()).hasSize(1);
        return writers.get(0);
    }

    /** A new cluster that has been emptied again is open, but has none of the clients' tables. */
    private List<String> writersAmong(List<String> pods) {
        Map<String, String> answers =
                judge.ask(pods, Database.PSQL + " -c 'insert into direct default values' && echo OK");
        return pods.stream().filter(pod -> answers.get(pod).equals("OK")).toList();
    }

    private String live() {
        return served.get(served.size() - 1);
    }

    /** dbops' own word, which says only what to wait for and what to run next. */
    private Optional<Pairing> pairing() {
        return Runs.patiently(
                () -> Optional.ofNullable(judge.lab().describe(OLD).migration()));
    }
}
