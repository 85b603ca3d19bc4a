package dev.dbops.starter;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Phase;
import dev.dbops.operation.Target;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.view.StatusText;
import dev.dbops.starter.view.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the verbs that start an operation share. Each adds its own flags and its request. */
public abstract class OperationCommand extends Verb {
    @Parameters(index = "0", paramLabel = "CLUSTER", description = "The cluster's name.")
    private String cluster;

    @Mixin
    private NamespaceOption namespace;

    @Option(
            names = "--component",
            paramLabel = "NAME",
            order = 21,
            description = "Repeatable; needed only where the choice is ambiguous.")
    private List<String> components = new ArrayList<>();

    @Option(names = "--dry-run", order = 22, description = "Prints the plan and changes nothing.")
    private boolean dryRun;

    @Option(names = "--detach", order = 23, description = "Returns once the request is checked and queued.")
    private boolean detach;

    @Option(
            names = {"-y", "--yes"},
            order = 24,
            description = "Does not ask first.")
    private boolean yes;

    @Option(
            names = "--id",
            paramLabel = "ID",
            order = 25,
            description = "The same id and request attaches to the first operation.")
    private @Nullable String id;

    @Mixin
    private OptionFlags flags;

    protected abstract OperationRequest request(Target target, Options options);

    @Override
    protected final Exit run() {
        OperationRequest request =
                request(new Target(namespace.resolve(environment()), cluster, components), flags.options());
        if (id != null) {
            Temporal.requireId(id);
        }
        boolean ask = environment().terminal()
                && !yes
                && !dryRun
                && (id == null || operations().find(id).isEmpty());
        if (dryRun || ask) {
            OperationStatus plan = operations().rehearse(request);
            if (plan.phase() != Phase.SUCCEED || dryRun) {
                return conclude(plan, () -> StatusText.plan(plan));
            }
            notes().print(StatusText.plan(plan));
            confirm("Go ahead?");
        }
        String started = operations()
                .submit(
                        request,
                        requireNonNullElse(id, Temporal.newId(request.type().verb() + "-" + cluster)));
        if (detach) {
            OperationStatus queued = operations().follow(started, status -> {}, OperationStatus::accepted);
            return conclude(queued, () -> queued.id());
        }
        return conclude(follow(started), () -> "");
    }

    private Exit conclude(OperationStatus status, Supplier<String> text) {
        print(status, status.phase() == Phase.FAILED ? () -> "" : text);
        if (status.phase() == Phase.FAILED) {
            environment().err().println("dbops: " + Text.plain(status.message()));
        }
        return Exit.of(status);
    }
}
