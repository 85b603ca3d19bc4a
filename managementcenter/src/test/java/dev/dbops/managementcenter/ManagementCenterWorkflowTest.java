package dev.dbops.managementcenter;

import static org.assertj.core.api.Assertions.assertThat;

import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.failure.ApplicationFailure;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a real cluster cannot show in reasonable time: deadlines and long histories. The activities are scripted. */
class ManagementCenterWorkflowTest {
    private static final CenterRef CENTER = new CenterRef("ns", "mc");
    private static final SpecRevision REVISION = new SpecRevision(CENTER, "uid", 1, "");

    private final TestWorkflowEnvironment temporal = TestWorkflowEnvironment.newInstance();
    private final Scripted cluster = new Scripted();
    private ManagementCenterWorkflow workflow;

    @BeforeEach
    void startWorker() {
        Worker worker = temporal.newWorker("queue");
        worker.registerWorkflowImplementationTypes(ManagementCenterWorkflowImpl.class);
        worker.registerActivitiesImplementations(cluster);
        temporal.start();
        workflow = temporal.getWorkflowClient()
                .newWorkflowStub(
                        ManagementCenterWorkflow.class,
                        WorkflowOptions.newBuilder()
                                .setTaskQueue("queue")
                                .setWorkflowId("mc")
                                .build());
    }

    @AfterEach
    void stop() {
        temporal.close();
    }

    @Test
    void podThatNeverStartsFailsAtTheDeadlineAndRunsOnceItDoes() {
        cluster.pod = Readiness.starting("the claim is not bound");
        WorkflowClient.start(workflow::run, CENTER, null);
        temporal.sleep(Duration.ofMinutes(9));
        assertThat(cluster.last()).isEqualTo("Pending the claim is not bound");
        temporal.sleep(Duration.ofMinutes(2));
        assertThat(cluster.last()).isEqualTo("Failed not ready after 10 minutes: the claim is not bound");
        cluster.pod = Readiness.READY;
        workflow.wake();
        temporal.sleep(Duration.ofSeconds(5));
        assertThat(cluster.last()).isEqualTo("Running ");
    }

    @Test
    void longHistoryContinuesAsNewAndKeepsItsDeadline() {
        cluster.pod = Readiness.starting("slow");
        String firstRun = WorkflowClient.start(workflow::run, CENTER, null).getRunId();
        for (int i = 0; i < 40; i++) {
            workflow.wake();
            temporal.sleep(Duration.ofSeconds(12));
        }
        var history = temporal.getWorkflowClient().fetchHistory("mc", firstRun);
        assertThat(history.getLastEvent().hasWorkflowExecutionContinuedAsNewEventAttributes())
                .isTrue();
        assertThat(history.getEvents()).hasSizeLessThan(1100);
        temporal.sleep(Duration.ofMinutes(3));
        assertThat(cluster.last()).startsWith("Failed not ready after");
    }

    @Test
    void burstDuringAPassCausesOneMore() {
        cluster.duringFirstInspection = () -> {
            for (int i = 0; i < 50; i++) {
                temporal.getWorkflowClient()
                        .newWorkflowStub(ManagementCenterWorkflow.class, "mc")
                        .wake();
            }
        };
        WorkflowClient.start(workflow::run, CENTER, null);
        temporal.sleep(Duration.ofMinutes(1));
        assertThat(cluster.inspections).hasValue(2);
    }

    @Test
    void forbiddenWriteIsReportedInTheServersWords() {
        cluster.applyFailure = ApplicationFailure.newNonRetryableFailure("services is forbidden", "Kubernetes");
        WorkflowClient.start(workflow::run, CENTER, null);
        temporal.sleep(Duration.ofSeconds(5));
        assertThat(cluster.last()).isEqualTo("Failed services is forbidden");
    }

    @Test
    void deletionHeldUpByAnotherFinalizerEndsAtTheDeadline() {
        cluster.found = new Inspection.Deleting(REVISION);
        long start = temporal.currentTimeMillis();
        WorkflowClient.start(workflow::run, CENTER, null);
        WorkflowStub.fromTyped(workflow).getResult(Void.class);
        assertThat(cluster.last()).isEqualTo("Terminating waiting for these to be deleted: Service mc");
        assertThat(Duration.ofMillis(temporal.currentTimeMillis() - start))
                .isGreaterThanOrEqualTo(Duration.ofMinutes(10));
    }

    private static final class Scripted implements CenterActivities {
        final List<CenterReport> reports = new CopyOnWriteArrayList<>();
        final AtomicInteger inspections = new AtomicInteger();
        volatile Inspection found = new Inspection.Accepted(REVISION, LoginStep.KEEP);
        volatile Readiness pod = Readiness.READY;
        volatile RuntimeException applyFailure;
        volatile Runnable duringFirstInspection = () -> {};

        String last() {
            CenterReport last = reports.get(reports.size() - 1);
            return last.phase() + " " + last.message();
        }

        @Override
        public Inspection inspect(CenterRef center) {
            if (inspections.incrementAndGet() == 1) {
                duringFirstInspection.run();
            }
            return found;
        }

        @Override
        public void applyServiceAndFiles(SpecRevision revision) {
            if (applyFailure != null) {
                throw applyFailure;
            }
        }

        @Override
        public Readiness rollOut(SpecRevision revision, LoginStep login) {
            return pod;
        }

        @Override
        public String report(CenterReport report) {
            reports.add(report);
            return "";
        }

        @Override
        public List<String> deleteObjects(SpecRevision revision) {
            return List.of("Service mc");
        }

        @Override
        public void removeFinalizer(SpecRevision revision) {
            found = new Inspection.Gone();
        }
    }
}
