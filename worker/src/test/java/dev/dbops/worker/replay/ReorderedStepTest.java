package dev.dbops.worker.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.temporal.Stubs;
import io.temporal.activity.ActivityInterface;
import io.temporal.client.WorkflowOptions;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Records a small rolling restart, then replays it against edits of its code. */
public class ReorderedStepTest {
    private static final TestWorkflowEnvironment TEMPORAL = TestWorkflowEnvironment.newInstance();
    private static WorkflowExecutionHistory history;

    @BeforeAll
    static void record() {
        Worker worker = TEMPORAL.newWorker("queue");
        worker.registerWorkflowImplementationTypes(Released.class);
        worker.registerActivitiesImplementations(new Idle());
        TEMPORAL.start();
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setTaskQueue("queue")
                .setWorkflowId("roll")
                .build();
        TEMPORAL.getWorkflowClient().newWorkflowStub(Roll.class, options).run();
        history = TEMPORAL.getWorkflowClient().fetchHistory("roll");
    }

    @AfterAll
    static void stop() {
        TEMPORAL.close();
    }

    @Test
    void unchangedCodeReplays() {
        assertThat(replay(Released.class)).isEmpty();
    }

    @Test
    void handoverMovedAheadOfTheRestartsIsCaught() {
        assertThat(replay(HandoverFirst.class).orElseThrow()).contains("restart pg-1", "hand over");
    }

    @Test
    void membersThatChangePlacesAreCaughtThoughTheActivityIsTheSame() {
        assertThat(replay(MembersSwapped.class).orElseThrow())
                .endsWith("the run did 'restart pg-1', but this build would 'restart pg-2'");
    }

    @Test
    void aStepThatIsRewordedReplays() {
        assertThat(replay(Reworded.class)).isEmpty();
    }

    @Test
    void newPauseIsCaughtAndExplainedInOneLine() {
        assertThat(replay(Paused.class).orElseThrow())
                .contains("COMMAND_TYPE_START_TIMER")
                .hasLineCount(1);
    }

    @Test
    void reorderingBehindAVersionMarkerReplays() {
        assertThat(replay(Versioned.class)).isEmpty();
    }

    @Test
    void runOfATypeThatTheBuildLacksIsCaught() {
        assertThat(new Replayer(TEMPORAL.getWorkflowClient(), Replayer.WORKFLOWS)
                        .firstMismatch(history)
                        .orElseThrow())
                .contains("Unknown workflow type \"Roll\"");
    }

    private static Optional<String> replay(Class<?> code) {
        return new Replayer(TEMPORAL.getWorkflowClient(), List.of(code)).firstMismatch(history);
    }

    private static void take(String... steps) {
        for (String step : steps) {
            Members members = Stubs.of(Members.class, step, Duration.ofMinutes(1));
            if (step.startsWith("restart")) {
                members.restart(step);
            } else {
                members.handOver();
            }
        }
    }

    @WorkflowInterface
    public interface Roll {
        @WorkflowMethod
        void run();
    }

    @ActivityInterface
    public interface Members {
        void restart(String member);

        void handOver();
    }

    public static class Idle implements Members {
        @Override
        public void restart(String member) {}

        @Override
        public void handOver() {}
    }

    public static class Released implements Roll {
        @Override
        public void run() {
            take("restart pg-1", "restart pg-2", "hand over");
        }
    }

    public static class Reworded implements Roll {
        @Override
        public void run() {
            Members members = Stubs.of(Members.class, "something else", Duration.ofMinutes(1));
            members.restart("restart pg-1");
            members.restart("restart pg-2");
            members.handOver();
        }
    }

    public static class HandoverFirst implements Roll {
        @Override
        public void run() {
            take("hand over", "restart pg-1", "restart pg-2");
        }
    }

    public static class MembersSwapped implements Roll {
        @Override
        public void run() {
            take("restart pg-2", "restart pg-1", "hand over");
        }
    }

    public static class Paused implements Roll {
        @Override
        public void run() {
            Workflow.sleep(Duration.ofSeconds(1));
            new Released().run();
        }
    }

    public static class Versioned implements Roll {
        @Override
        public void run() {
            boolean old = Workflow.getVersion("swap", Workflow.DEFAULT_VERSION, 1) == Workflow.DEFAULT_VERSION;
            (old ? new Released() : new MembersSwapped()).run();
        }
    }
}
