package dev.dbops.sandbox;

import dev.dbops.cluster.PodId;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.restart.RestartPlanner;
import dev.dbops.restart.RestartRequest;
import dev.dbops.restart.RestartWorkflowImpl;
import dev.dbops.sandbox.cluster.SimulatedNamespace;
import dev.dbops.steps.RestartMembers;
import dev.dbops.worker.DbopsWorker;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import java.util.List;

/** A restart with a planted fault: it takes its first step once more, on whichever pod has the name by then. */
public final class RepeatingRestart extends Operation implements RepeatingWorkflow {
    static OperationStatus runOn(Sandbox sandbox, SimulatedNamespace cluster) {
        return runOn(sandbox, cluster, RepeatingRestart.class);
    }

    static OperationStatus runOn(Sandbox sandbox, SimulatedNamespace cluster, Class<? extends RepeatingWorkflow> code) {
        WorkflowClient temporal = sandbox.temporal().client();
        try (Kubernetes kubernetes = sandbox.kubernetes().connect();
                DbopsWorker worker = new DbopsWorker(temporal, cluster.name(), kubernetes)) {
            worker.worker().registerWorkflowImplementationTypes(code);
            worker.start();
            return temporal.newWorkflowStub(
                            RepeatingWorkflow.class,
                            WorkflowOptions.newBuilder()
                                    .setTaskQueue(cluster.name())
                                    .build())
                    .run(RestartRequest.of(Target.of(cluster.name(), "db"), Options.DEFAULT));
        }
    }

    @Override
    public OperationStatus run(RestartRequest request) {
        return carryOut(
                RestartWorkflowImpl.DEFINITION,
                request,
                (cluster, context) -> RestartPlanner.plan(request, cluster).then(new Again("db-2")));
    }

    private record Again(String name) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of(name, "again");
        }

        @Override
        public Step.Outcome run(StepContext context) {
            PodId pod =
                    context.observe().component("db").member(name).orElseThrow().pod();
            return new RestartMembers("db", List.of(pod), false).run(context);
        }
    }
}
