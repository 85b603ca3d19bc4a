package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.hold.Window;
import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.api.Call;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.api.Reply;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BackupTest extends SimulatedTest {
    private static final String UPGRADE = "upgrade db --image example/db:2";

    @BeforeEach
    void database() {
        namespace.create(Manifests.cluster("db", 2));
    }

    @Test
    void eachBackupIsANewJobThatOutlivesItsEndAndIsNamedInTheResult() {
        Given.backup(namespace, "['true']");

        List<String> results = Stream.of(succeed("backup db"), succeed("backup db"))
                .map(status -> status.steps().get(0).message())
                .toList();

        assertThat(namespace.all(Job.class))
                .allMatch(job -> job.getSpec().getTtlSecondsAfterFinished() == 86_400)
                .extracting(job -> "Job " + Pods.name(job) + " completed; dbops has not restored it")
                .containsExactlyInAnyOrderElementsOf(results);
    }

    @Test
    void aBackupThatFailsStopsTheOperationWithItsErrorAndNoSecret() {
        Given.backup(namespace, "[hunter2, No space left on device]");

        assertThat(fail(UPGRADE + " --backup-first").message())
                .contains("it says: No space left on device", "kubectl logs -n " + namespace.name())
                .doesNotContain("hunter2");
        assertThat(changes()).extracting(Call::kind).containsExactly(Kind.JOB);
    }

    @Test
    void theBackupComesBeforeTheFirstChange() {
        Given.backup(namespace, "['true']");

        assertThat(succeed(UPGRADE + " --backup-first --dry-run").steps().get(0).name())
                .isEqualTo("back up with CronJob dump");
        assertThat(changes()).isEmpty();
        succeed(UPGRADE + " --backup-first");
        assertThat(changes()).extracting(Call::kind).startsWith(Kind.JOB, Kind.STATEFUL_SET);
    }

    @Test
    void aPlanThatWentStaleDuringItsBackupIsNotCarriedOut() {
        String id = heldBackup("restart db --backup-first");

        namespace.promote("db-1");
        namespace.release("job");

        assertThat(watch(id, 1).message()).contains("was db-0 and is now db-1");
        assertThat(namespace.chronicle().departed()).isEmpty();
    }

    @Test
    void aWindowThatHasClosedByTheEndOfTheBackupHoldsTheFirstChange() {
        String id = heldBackup("stop db --backup-first");
        String later =
                SANDBOX.temporal().now().atZone(ZoneOffset.UTC).plusDays(3).getDayOfWeek() + " 02:00-04:00";

        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata().getAnnotations().put(Window.ANNOTATION, later));
        namespace.release("job");

        awaitMessage(id, "waiting for the window");
        cancel(id);
        assertThat(changes()).extracting(Call::kind).containsExactly(Kind.JOB);
    }

    @Test
    void aRestartWaitsForARunningBackupAndALoneBackupHoldsNoQueue() {
        String backup = heldBackup("backup db");
        assertThat(namespace.all(Lease.class)).isEmpty();

        String restart = detach("restart db");
        awaitMessage(restart, "waiting for the backup Job dump-");
        assertThat(namespace.chronicle().departed()).isEmpty();
        namespace.release("job");

        watch(backup, 0);
        watch(restart, 0);
    }

    @Test
    void aBackupThatDoesNotEndFailsAnOperationThatHasChangedNothing() {
        cancel(heldBackup("backup db"));

        assertThat(fail("stop db --timeout 3s").message())
                .contains("waited 3s for the backup Job dump-", "changed nothing");
        assertThat(changes()).extracting(Call::kind).containsExactly(Kind.JOB);
    }

    @Test
    void aBackupThatBeginsMidwayAndOutlastsTheWaitStopsTheOperation() {
        Given.scaledByHand(namespace, 3);
        Given.backup(namespace, "['true']");
        namespace.hold("job");
        Given.instantControllers(namespace);
        Given.after(namespace, call -> call.evicts("db-2"), this::scheduleFires);

        assertThat(fail("restart db --timeout " + SHORT).message()).contains("for the backup Job dump-1 to end");
        assertThat(namespace.chronicle().departed()).containsExactly("db-2");
    }

    @Test
    void aBackupThatBeginsJustBeforeAnEvictionIsWaitedFor() {
        Given.backup(namespace, "['true']");
        namespace.hold("job");
        Given.after(namespace, call -> call.kind() == Kind.JOB, this::scheduleFires);

        String id = detach("restart db");
        awaitMessage(id, "Job dump-1");
        assertThat(namespace.chronicle().departed()).isEmpty();

        namespace.release("job");
        watch(id, 0);
    }

    @Test
    void aRestartThatCannotTellWhetherABackupRunsTakesNoMemberDown() {
        Given.backup(namespace, "['true']");
        Given.forbidden(
                namespace, call -> call.kind() == Kind.JOB && call.name().isEmpty() && !call.writes());

        assertThat(refuse("restart db")).contains("cannot tell whether a backup is running", "--accept unchecked");
    }

    @Test
    void aCronJobThatForbidsOverlapCountsOurJobAsActive() {
        forbidOverlap();

        succeed("backup db");

        Job job = namespace.all(Job.class).get(0);
        CronJob dump = namespace.get(CronJob.class, "dump");
        assertThat(job.hasOwnerReferenceFor(dump)).isTrue();
        assertThat(dump.getStatus().getActive())
                .extracting(active -> active.getUid())
                .containsExactly(job.getMetadata().getUid());
    }

    @Test
    void ourJobGivesWayToOneThatTheScheduleStartsAtTheSameMoment() {
        forbidOverlap();
        namespace.hold("job");
        Given.after(namespace, call -> call.writes(Kind.JOB), this::scheduleFires);

        String id = detach("backup db");
        await(() -> namespace.writes().stream()
                .anyMatch(call -> call.method().equals("DELETE") && call.kind() == Kind.JOB));
        assertThat(namespace.all(Job.class)).extracting(Pods::name).containsExactly("dump-1");

        namespace.release("job");
        watch(id, 0);
        assertThat(namespace.all(Job.class)).hasSize(2);
    }

    @Test
    void withoutTheRightToHoldTheScheduleBackNoBackupIsStarted() {
        forbidOverlap();
        Given.forbidden(namespace, call -> call.writes(Kind.CRON_JOB));

        assertThat(refuse("backup db")).contains("patch on cronjobs/status");
    }

    @Test
    void twoBackupsThatWaitForAThirdNeverRunAtOnce() {
        String first = heldBackup("backup db");
        List<String> later = List.of(detach("backup db"), detach("backup db"));
        later.forEach(id -> awaitMessage(id, "is still running"));
        AtomicInteger most = new AtomicInteger();
        namespace.intercept((call, api) -> {
            Reply reply = api.get();
            most.accumulateAndGet(
                    (int) namespace.all(Job.class).stream()
                            .filter(job -> job.getStatus() == null)
                            .count(),
                    Math::max);
            return reply;
        });

        namespace.release("job");

        Stream.concat(Stream.of(first), later.stream()).forEach(id -> watch(id, 0));
        assertThat(most).hasValue(1);
    }

    @Test
    void aJobThatIsDeletedIsNoBackup() {
        String id = heldBackup("backup db");

        namespace.delete(Job.class, Pods.name(namespace.all(Job.class).get(0)));

        assertThat(watch(id, 1).message()).contains("deleted before it was seen to complete");
    }

    @Test
    void aSwitchoverAndAClusterWithoutABackupNeverLookForOne() {
        String without = succeed("restart db").id();
        Given.backup(namespace, "['true']");

        assertThat(List.of(
                        without,
                        succeed("switchover db").id(),
                        succeed("restart db").id()))
                .map(id -> SANDBOX.temporal()
                        .client()
                        .fetchHistory(id)
                        .getHistory()
                        .toString()
                        .contains("FindRunningBackup"))
                .containsExactly(false, false, true);
    }

    @Test
    void aMistakenAnnotationRefusesABackupAndARestartUnlessThatIsAccepted() {
        assertThat(refuse("backup db")).contains("annotate StatefulSet db with dbops.dev/backup=cronjob/NAME");
        Given.backup(namespace, "['true']");
        annotate("cronjob/dunp");
        assertThat(refuse("restart db --backup-first")).contains("CronJob dunp, which does not exist", ": dump");
        assertThat(refuse("restart db")).contains("cannot tell whether a backup is running", "CronJob dunp");
        annotate("dump");
        assertThat(refuse("backup db")).contains("'dump', which names no backup");
        assertThat(succeed("restart db --accept unchecked").warnings())
                .anyMatch(warning -> warning.contains("cannot tell whether a backup is running"));
        succeed("stop db --accept unchecked");
        assertThat(refuse("start db --backup-first")).contains("the cluster is stopped");
    }

    private void forbidOverlap() {
        Given.backup(namespace, "['true']");
        namespace.edit(CronJob.class, "dump", dump -> dump.getSpec().setConcurrencyPolicy("Forbid"));
    }

    private void scheduleFires() {
        CronJob dump = namespace.get(CronJob.class, "dump");
        namespace.create(new JobBuilder()
                .withNewMetadata()
                .withName("dump-1")
                .addNewOwnerReference()
                .withKind("CronJob")
                .withName("dump")
                .withUid(dump.getMetadata().getUid())
                .endOwnerReference()
                .endMetadata()
                .withSpec(dump.getSpec().getJobTemplate().getSpec())
                .build());
    }

    private void annotate(String value) {
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata().getAnnotations().put(Given.BACKUP, value));
    }

    private String heldBackup(String command) {
        Given.backup(namespace, "['true']");
        namespace.hold("job");
        String id = detach(command);
        await(() -> !namespace.all(Job.class).isEmpty());
        return id;
    }
}
