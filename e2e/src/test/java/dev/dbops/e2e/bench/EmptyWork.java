package dev.dbops.e2e.bench;

import dev.dbops.temporal.Connection;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Temporal's own floor: workflows of activities that do nothing, on a worker in this process. */
public final class EmptyWork implements AutoCloseable {
    private final String taskQueue = "empty-" + UUID.randomUUID();
    private final WorkflowClient temporal = Connection.local("127.0.0.1:7233");
    private final WorkerFactory factory = WorkerFactory.newInstance(temporal);

    @ActivityInterface
    public interface Nothing {
        void nothing();
    }

    @WorkflowInterface
    public interface Empty {
        /** Returns the milliseconds that its activities took. */
        @WorkflowMethod
        long run(int activities);
    }

    public static final class EmptyImpl implements Empty {
        @Override
        public long run(int activities) {
            Nothing stub = Workflow.newActivityStub(
                    Nothing.class,
                    ActivityOptions.newBuilder()
                            .setStartToCloseTimeout(Duration.ofMinutes(1))
                            .build());
            long start = Workflow.currentTimeMillis();
            for (int done = 0; done < activities; done++) {
                stub.nothing();
            }
            return Workflow.currentTimeMillis() - start;
        }
    }

    EmptyWork() {
        Worker worker = factory.newWorker(taskQueue);
        worker.registerWorkflowImplementationTypes(EmptyImpl.class);
        worker.registerActivitiesImplementations((Nothing) () -> {});
        factory.start();
        run(10, 10); // warms it
    }

    /** Runs them all at once, and returns the mean seconds for one activity. */
    double run(int workflows, int activities) {
        List<CompletableFuture<Long>> running = IntStream.range(0, workflows)
                .mapToObj(each -> WorkflowClient.execute(
                        temporal.newWorkflowStub(
                                Empty.class,
                                WorkflowOptions.newBuilder()
                                        .setTaskQueue(taskQueue)
                                        .build())::run,
                        activities))
                .toList();
        return running.stream().mapToLong(CompletableFuture::join).sum() / 1000.0 / workflows / activities;
    }

    @Override
    public void close() {
        factory.shutdownNow();
    }
}
