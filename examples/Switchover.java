import dev.dbops.failure.Failures;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Target;
import dev.dbops.switchover.SwitchoverRequest;
import dev.dbops.switchover.SwitchoverWorkflow;
import dev.dbops.temporal.Connection;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Starts a switchover and follows it. In the unpacked archive: java -cp 'lib/*' examples/Switchover.java shop pg */
public class Switchover {
    public static void main(String[] args) throws InterruptedException {
        if (args.length != 2) {
            System.err.println("usage: Switchover NAMESPACE CLUSTER");
            System.exit(2);
        }
        SwitchoverRequest request = SwitchoverRequest.of(Target.of(args[0], args[1]));

        WorkflowClient temporal = Connection.open(options -> {});
        SwitchoverWorkflow operation = temporal.newWorkflowStub(
                SwitchoverWorkflow.class,
                WorkflowOptions.newBuilder()
                        .setTaskQueue(System.getenv().getOrDefault("DBOPS_TASK_QUEUE", Connection.DEFAULT_TASK_QUEUE))
                        .setWorkflowId("switchover-" + UUID.randomUUID())
                        .build());
        CompletableFuture<OperationStatus> result = WorkflowClient.execute(operation::run, request);

        while (true) {
            try {
                show(result.get(1, TimeUnit.SECONDS));
                System.exit(0);
            } catch (TimeoutException stillRunning) {
                show(operation.status());
            } catch (ExecutionException failedOrCancelled) {
                System.err.println(Failures.message(failedOrCancelled));
                System.exit(1);
            }
        }
    }

    private static void show(OperationStatus status) {
        System.out.println(status.phase() + " " + status.progress() + ": " + status.message());
    }
}
