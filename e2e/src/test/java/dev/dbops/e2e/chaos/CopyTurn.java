package dev.dbops.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Round.Turn;
import dev.dbops.e2e.restore.Backups;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A drill or a restore. A success needs the rows to have been seen in the copy. The source must stay as it was, and nothing may be left behind. One
 * backup in four lacks the rows.
 */
final class CopyTurn {
    private static final int RECEIPTS = 200;
    private static final String CONTENT = "select concat(count(*), ' ', min(note), ' ', max(note)) from receipts";
    private static final String WRITES = "select count(*) from ledger";

    /** How many of the ledger's writes a blow may take from the source itself. */
    private static final int IN_FLIGHT = 150;

    private final Fates fates;
    private final Verdict verdict;
    private final Judge judge;
    private final Lab lab;
    private final int serial;
    private final String name;
    private final boolean postgres;
    private final List<String> seenInDrill = new CopyOnWriteArrayList<>();
    private long fewestWrites;

    CopyTurn(Fates fates, Verdict verdict) {
        this.fates = fates;
        this.verdict = verdict;
        this.judge = fates.judge;
        this.lab = judge.lab();
        this.serial = fates.tally.nextSerial();
        this.name = "new-" + serial;
        this.postgres = judge.subject().database == Database.POSTGRES;
    }

    void take(Turn turn) {
        Random random = new Random(turn.seed());
        addJobs(random.nextInt(4) == 0);
        plantRows(turn.fate());
        Runnable unchanged = verdict.unchanged();
        Move move = turn.verb() == Verb.DRILL
                ? Move.unjudged(Verb.DRILL, serial, "--verify")
                : Move.unjudged(Verb.RESTORE, serial, "--to", name);
        // A run that is terminated or reset leaves the removal to a second workflow, and cannot say what it had done.
        boolean abrupt =
                Set.of(Fate.TERMINATED, Fate.RESET, Fate.RESET_AFTER_UNDO).contains(turn.fate());
        if (turn.verb() == Verb.DRILL) {
            drill(move, turn.fate(), random, abrupt);
        } else {
            restore(move, turn.fate(), random, abrupt);
        }
        if (verdict.heals(move)) {
            fates.tally.check("source touched", move.id(), () -> {
                unchanged.run();
                assertThat(judge.sql(judge.primary().orElseThrow(), CONTENT)).isEqualTo(planted());
            });
        }
    }

    private void drill(Move move, Fate fate, Random random, boolean abrupt) {
        OperationStatus status = Background.looking(this::lookFromVerifyJob, () -> fates.drawn(move, fate, random));
        if (status.phase() == Phase.SUCCEED) {
            fates.tally.check(
                    "false success",
                    move.id(),
                    () -> assertThat(seenInDrill)
                            .as("what the scratch cluster held")
                            .isNotEmpty()
                            .allSatisfy(this::assertWhole));
        }
        nothingLeft(move, abrupt);
    }

    private void restore(Move move, Fate fate, Random random, boolean abrupt) {
        OperationStatus backup = fates.followUp(Move.unjudged(Verb.BACKUP, fates.tally.nextSerial()));
        assertThat(backup.phase()).as("the backup: %s", backup.message()).isEqualTo(Phase.SUCCEED);
        OperationStatus status = fates.drawn(move, fate, random);
        boolean mayBeKept = abrupt || status.leftovers().toString().contains("was kept");
        if (status.phase() != Phase.SUCCEED && mayBeKept) {
            Shell.eventually(() -> assertThat(kept() || left().isEmpty())
                    .as("kept, or else removed: %s", left())
                    .isTrue());
        }
        if (status.phase() == Phase.SUCCEED || (mayBeKept && kept())) {
            fates.tally.check(
                    "false success",
                    move.id(),
                    () -> assertThat(Pods.names(judge.membersOf(name)))
                            .as("the members of %s", name)
                            .hasSize(judge.replicas())
                            .allSatisfy(pod -> assertWhole(judge.sql(pod, CONTENT + "; " + WRITES))));
            lab.kubectl("delete", "statefulsets,deployments", "-l", "dbops.dev/cluster=" + name, "--wait=false");
        } else {
            nothingLeft(move, abrupt);
        }
    }

    private void assertWhole(String contentAndWrites) {
        List<String> lines = contentAndWrites.lines().toList();
        assertThat(lines)
                .as("the receipts and the ledger's writes in the copy")
                .hasSize(2)
                .startsWith(planted());
        assertThat(Long.parseLong(lines.get(1)))
                .as("the ledger's writes in the copy")
                .isGreaterThanOrEqualTo(fewestWrites);
    }

    private void nothingLeft(Move move, boolean abrupt) {
        Runnable nothing = () -> assertThat(left()).isEmpty();
        fates.tally.check("left behind", move.id(), abrupt ? () -> Shell.eventually(nothing) : nothing);
    }

    private List<String> left() {
        return Backups.copies(lab).stream()
                .filter(each -> each.matches(".*[-/](drill|" + name + ")(-.*)?"))
                .toList();
    }

    private boolean kept() {
        ConfigMap marker = Lab.API
                .configMaps()
                .inNamespace(lab.namespace)
                .withName(name + "-manifests")
                .get();
        return marker != null && !Pods.hasAnnotation(marker, "dbops.dev/copy-state", "temporary");
    }

    private void plantRows(Fate fate) {
        String primary = judge.awaitHealthy();
        String rows = IntStream.range(0, RECEIPTS)
                .mapToObj(id -> "(" + id + ", " + serial + ")")
                .collect(Collectors.joining(", "));
        judge.sql(
                primary,
                "drop table if exists receipts; create table receipts (id int primary key, note int); insert into receipts values "
                        + rows);
        fewestWrites = Long.parseLong(judge.sql(primary, WRITES)) - (fate.blow() ? IN_FLIGHT : 0);
    }

    private String planted() {
        return RECEIPTS + " " + serial + " " + serial;
    }

    /** The verify Job checks nothing. It only keeps the scratch cluster until the harness has looked into it. */
    private void addJobs(boolean faulty) {
        String image = judge.containers().get(0).getImage();
        if (postgres) {
            Backups.addPgDump(lab, judge.subject().workload());
        } else {
            Backups.addMysqlDump(lab, image);
        }
        if (faulty) {
            fates.tally.count("faulty backups", "op-" + serial);
            Lab.API
                    .batch()
                    .v1()
                    .cronjobs()
                    .inNamespace(lab.namespace)
                    .withName(judge.subject().cluster + "-dump")
                    .edit(cronJob -> {
                        cronJob.getSpec()
                                .getJobTemplate()
                                .getSpec()
                                .getTemplate()
                                .getSpec()
                                .getContainers()
                                .get(0)
                                .getCommand()
                                .replaceAll(word -> word.replace(
                                                "--format=custom", "--format=custom --exclude-table-data=receipts")
                                        .replace("--hex-blob", "--hex-blob --ignore-table=ledger.receipts"));
                        return cronJob;
                    });
        }
        lab.apply("""
                apiVersion: batch/v1
                kind: CronJob
                metadata: {name: look}
                spec:
                  schedule: "0 0 1 1 *"
                  suspend: true
                  jobTemplate:
                    spec:
                      template:
                        spec:
                          restartPolicy: Never
                          containers:
                            - name: look
                              image: %s
                              env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: %s, key: password}}}]
                              command: [sh, -c, 'trap exit TERM; until [ -e /tmp/seen ]; do sleep 0.2; done']
                """.formatted(image, judge.subject().cluster));
        lab.kubectl("annotate", judge.subject().workload(), "dbops.dev/verify=cronjob/look");
    }

    private void lookFromVerifyJob() {
        String client = postgres
                ? "PGPASSWORD=$PASSWORD psql -h $DBOPS_TARGET_HOST -U postgres -qAt -c "
                : "MYSQL_PWD=$PASSWORD mysql -h $DBOPS_TARGET_HOST -u root -NB ledger -e ";
        for (Pod pod : Lab.API
                .pods()
                .inNamespace(lab.namespace)
                .withLabel("job-name")
                .list()
                .getItems()) {
            if (Pods.running(pod, "look")) {
                // The scratch cluster may be going already, and then gives no answer.
                Optional.of(judge.ask(Pods.name(pod), client + Scripts.quote(CONTENT + "; " + WRITES)))
                        .filter(answer -> !answer.isEmpty())
                        .ifPresent(seenInDrill::add);
                judge.exec(Pods.name(pod), ": >/tmp/seen");
            }
        }
    }
}
