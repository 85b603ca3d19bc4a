package dev.dbops.copy;

import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.time.Durations;
import io.temporal.api.enums.v1.ParentClosePolicy;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.failure.ChildWorkflowFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;

/** Creates a copy and waits until it serves. Until {@link KeepCopy} has run, any end of the operation removes the copy. */
public record CreateCopy(Copy copy, CopyActivities.Planned planned) implements Step.Passive {
    public static Plan plan(Copy copy, StepContext context) {
        CreateCopy step = checked(copy, context);
        return Plan.of(step).note(step.notes());
    }

    /** Returns the step, or refuses if the copy cannot be made. */
    public static CreateCopy checked(Copy copy, StepContext context) {
        return new CreateCopy(copy, context.activities(CopyActivities.class).planCopy(copy));
    }

    public List<Label> notes() {
        return planned.notes().stream().map(note -> Label.of(note, "copy")).toList();
    }

    @Override
    public Label label() {
        String size = planned.members() + (planned.members() == 1 ? " member" : " members");
        return Label.of(
                "create " + copy.title() + ", with " + size + " of " + planned.image(),
                "create-copy",
                copy.scratch() ? "scratch" : copy.name(),
                planned.members(),
                planned.image());
    }

    @Override
    public Outcome run(StepContext context) {
        begin(context);
        return await(context);
    }

    /** Creates the objects, so that the pods can start while other work goes on. */
    public void begin(StepContext context) {
        context.uninterrupted(this::startCleanup);
        CancellationScope.throwCanceled();
        context.activities(CopyActivities.class).createCopy(copy);
    }

    public Outcome await(StepContext context) {
        Duration toStart = context.request().options().memberTimeout().multipliedBy(planned.members());
        Duration limit = copy.recovery() != null ? context.timeLeft() : Durations.shorter(toStart, context.timeLeft());
        context.activities(CopyActivities.class).awaitCopy(copy, limit);
        return Outcome.done(
                copy.name() + " is healthy and isolated from " + copy.source().name());
    }

    @Override
    public void undo(StepContext context) {
        Duration limit = Durations.shorter(context.request().options().memberTimeout(), context.timeLeft());
        if (!context.activities(CopyActivities.class).removeCopy(copy, limit)) {
            context.reportLeftover(copy.title() + " is complete, and was kept");
        }
    }

    private void startCleanup() {
        ChildWorkflowOptions options = ChildWorkflowOptions.newBuilder()
                .setWorkflowId("cleanup-" + copy.name() + "-" + copy.id())
                .setParentClosePolicy(ParentClosePolicy.PARENT_CLOSE_POLICY_REQUEST_CANCEL)
                .build();
        CopyCleanupWorkflow cleanup = Workflow.newChildWorkflowStub(CopyCleanupWorkflow.class, options);
        Promise<Void> unused = Async.procedure(cleanup::run, copy);
        try {
            Workflow.getWorkflowExecution(cleanup).get();
        } catch (ChildWorkflowFailure failure) {
            // It is already running if the operation has started over.
            if (!(failure.getCause() instanceof WorkflowExecutionAlreadyStarted)) {
                throw failure;
            }
        }
    }
}
