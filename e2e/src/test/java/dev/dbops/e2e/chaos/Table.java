package dev.dbops.e2e.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Attribution.Loss;
import dev.dbops.kubernetes.Pods;
import java.time.Duration;
import java.time.Instant;

/** Deploys a round's database, plays the round under a ledger until its first violation, and looks at what is left. */
record Table(String temporal, Absences absences, Tally tally) {
    static final String PASSWORD = "lab-only-password";

    void run(Round round, Lab lab) {
        Instant began = Instant.now();
        Judge judge = new Judge(lab, round.variant());
        Runs runs = new Runs(lab, judge.subject(), temporal);
        Tally part = tally.part();
        try {
            part.check("round broke", round.variant().toString(), () -> play(round, new Fates(judge, runs, part)));
            part.endRound(round.variant() + " in " + lab.namespace + ", "
                    + Duration.between(began, Instant.now()).toSeconds() + " s");
            if (!part.clean()) {
                part.check("no evidence", lab.namespace, () -> Evidence.keep(lab, runs));
            }
        } finally {
            clear(lab);
        }
    }

    /** A fenced pod would keep its namespace for ever. */
    private static void clear(Lab lab) {
        lab.close();
        Lab.API.pods().inNamespace(lab.namespace).list().getItems().stream()
                .filter(Pods::fenced)
                .forEach(pod -> Shell.run(
                        "kubectl",
                        "-n",
                        lab.namespace,
                        "patch",
                        "pod",
                        Pods.name(pod),
                        "-p",
                        "{\"metadata\": {\"finalizers\": null}}"));
    }

    static String manifest(Round round) {
        Subject subject = round.variant().subject();
        String yaml = Blow.exposed(round.variant());
        return (round.has(Verb.MIGRATE) ? MigrationTurn.logical(subject, yaml) : yaml)
                + (subject == Subject.POOLED ? "---\n" + Lab.manifest("pgbouncer") : "");
    }

    private static void deploy(Round round, Judge judge) {
        Lab lab = judge.lab();
        boolean gated =
                round.drifts() || (round.has(Verb.FAILOVER) && !judge.subject().patroni());
        lab.apply(gated ? new Gates(lab).fit(manifest(round)) : manifest(round));
        String primary = judge.awaitHealthy();
        if (judge.subject() == Subject.POOLED) {
            lab.kubectl("rollout", "status", "deployment/pgbouncer");
        }
        if (round.has(Verb.MIGRATE)) {
            MigrationTurn.prepare(judge, primary);
        }
        lab.ledger.addFlags(judge.subject().ledgerFlags(round.has(Verb.MIGRATE)).toArray(String[]::new));
        lab.ledger.addFlags(
                "--retry=0.1"); // in a long outage, its tries would take the processor from the other rounds
    }

    private void play(Round round, Fates fates) {
        Judge judge = fates.judge;
        Runs runs = fates.runs;
        Tally tally = fates.tally;
        Lab lab = judge.lab();
        String name = round.variant().toString();
        deploy(round, judge);
        tally.count("deployed", name + " in " + lab.namespace);
        String strategy = strategy(judge);
        Play play = new Play(fates, absences);
        // A manager may take a turn of its loop to depose a primary. A quorum needs no such time, nor do fixed roles.
        int settleSeconds =
                judge.subject().managed() && judge.subject() != Subject.KV && judge.subject() != Subject.MYSQL ? 13 : 2;
        tally.check("data unreadable", name, () -> {
            JsonNode ledger = lab.ledger.whileWriting(judge.subject().cluster, settleSeconds, () -> {
                Shell.pause(Attribution.LAG.plusSeconds(1)); // so that a wipe takes writes that no fault can excuse
                round.turns().stream()
                        .takeWhile(turn -> tally.clean())
                        .forEach(turn -> tally.check("stuck or broken", name + " " + turn, () -> play.take(turn)));
            });
            account(ledger, fates.attribution(), tally);
        });
        tally.check("rollout left held", name, () -> assertThat(strategy(judge)).isEqualTo(strategy));
        tally.check(
                "queue stuck",
                name,
                () -> assertThat(Runs.patiently(() -> lab.describe(judge.subject().cluster))
                                .queue())
                        .isEmpty());
        for (String id : runs.ids()) {
            tally.check(
                    "secret in a history",
                    id,
                    () -> assertThat(runs.history(id))
                            .noneMatch(event -> new String(event.toByteArray(), UTF_8).contains(PASSWORD)));
        }
        tally.check(
                "secret in an Event",
                name,
                () -> assertThat(lab.kubectl("get", "events", "-o", "yaml")).doesNotContain(PASSWORD));
    }

    private static String strategy(Judge judge) {
        return judge.spec().path("updateStrategy").toString() + judge.spec().path("strategy");
    }

    private static void account(JsonNode ledger, Attribution attribution, Tally tally) {
        Variant variant = attribution.variant();
        tally.add(
                "writes to " + variant.subject(),
                ledger.required("acknowledged").asInt(),
                ledger.toString());
        for (Loss loss : Loss.in(ledger)) {
            if (attribution.databasesOwn(loss)) {
                tally.add("writes lost by the database", loss.writes(), variant + " " + loss);
            } else if (attribution.givenUp(loss)) {
                tally.add("writes given up by a failover", loss.writes(), variant + " " + loss);
            } else {
                tally.violation(
                        "lost writes",
                        variant.toString(),
                        loss + "; faults: " + attribution.faults() + attribution.outages());
            }
        }
    }
}
