package dev.dbops.e2e.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Attribution.Loss;
import dev.dbops.e2e.conformance.Manifest;

/** Deploys a round's database, plays the round under a ledger until its first violation, and looks at what is left. */
record Table(LabWorker worker, String temporal, Tally tally) {
    static final String PASSWORD = "lab-only-password";

    void run(Round round) {
        try (Lab lab = new Lab(worker)) {
            Judge judge = new Judge(lab, round.variant());
            Runs runs = new Runs(lab, judge.subject().cluster, temporal);
            Tally part = tally.part();
            part.check("round broke", round.variant().toString(), () -> play(round, judge, runs, part));
            if (!part.clean()) {
                Evidence.keep(lab, runs);
            }
        }
    }

    private static void play(Round round, Judge judge, Runs runs, Tally tally) {
        Lab lab = judge.lab();
        String name = round.variant().toString();
        String manifest = Blow.exposed(round.variant());
        lab.apply(new Manifest(round.drifts() ? Drifter.gated(manifest, lab) : manifest).ready());
        if (round.variant().has(Variation.STANDALONE)) {
            lab.ledger.addFlags("--host", "pg-primary");
        }
        Shell.eventually(judge::healthyPrimary);
        tally.count("deployed", name + " in " + lab.namespace);
        String strategy = strategy(judge);
        Play play = new Play(judge, runs, tally);
        tally.check("data unreadable", name, () -> {
            JsonNode ledger = lab.ledger.whileWriting(judge.subject().cluster, () -> {
                Shell.pause(Attribution.LAG.plusSeconds(1)); // so that a wipe takes writes that no fault can excuse
                round.turns().stream()
                        .takeWhile(turn -> tally.clean())
                        .forEach(turn -> tally.check("stuck or broken", name + " " + turn, () -> play.take(turn)));
            });
            account(ledger, new Attribution(round.variant(), play.faults()), tally);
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
                "writes to " + variant.subject().cluster,
                ledger.required("acknowledged").asInt(),
                ledger.toString());
        for (Loss loss : Loss.in(ledger)) {
            if (attribution.databasesOwn(loss)) {
                tally.add("writes lost by the database", loss.writes(), variant + " " + loss);
            } else {
                tally.violation("lost writes", variant.toString(), loss + "; faults: " + attribution.faults());
            }
        }
    }
}
