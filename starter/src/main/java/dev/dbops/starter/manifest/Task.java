package dev.dbops.starter.manifest;

import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.Temporal;
import java.io.PrintWriter;
import java.util.function.Consumer;
import java.util.function.Function;

/** One action that {@code dbops apply} performs for a manifest, such as an operation. Two different tasks in one apply must not have the same id. */
public interface Task {
    String id();

    /** Returns a one-line description, such as "restart default/pg". */
    String summary();

    Outcome run(Session session);

    /**
     * What a task needs from the {@code apply} command.
     *
     * @param asks whether the user must see and confirm the plan first
     * @param notes the output for people, kept apart from any JSON
     * @param confirm asks a question, and throws a refusal unless the user agrees
     * @param watch shows the progress of the operation with this id until it ends
     */
    record Session(
            Temporal server,
            boolean dryRun,
            boolean detach,
            boolean asks,
            PrintWriter notes,
            Consumer<String> confirm,
            Function<String, OperationStatus> watch) {}

    /**
     * How a task ended. Any exit code but OK stops the remaining tasks.
     *
     * @param document the task's item in the JSON output
     * @param message why the task failed
     */
    record Outcome(Exit exit, Object document, String message) {}
}
