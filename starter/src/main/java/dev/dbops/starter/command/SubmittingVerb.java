package dev.dbops.starter.command;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Phase;
import dev.dbops.operation.PlanKeys;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.Temporal;
import dev.dbops.starter.view.StatusText;
import dev.dbops.starter.view.Text;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;

/** A subcommand that shows an operation's plan, asks for confirmation, submits the operation, and shows its progress. */
public abstract class SubmittingVerb extends Verb {
    @Mixin
    private SubmitFlags submit;

    @Mixin
    private OptionFlags flags;

    public abstract OperationRequest request();

    /** Returns text to print after the result of an operation that did not fail. */
    protected String epilogue(OperationStatus status) {
        return "";
    }

    protected final Options options() {
        return flags.options();
    }

    @Override
    protected final Exit run() {
        OperationRequest request = request();

        request.validate();
        Optional<String> id = submit.id();
        boolean ask = submit.asks(environment())
                && id.flatMap(given -> operations().find(given)).isEmpty();
        while (true) {
            Optional<PlanKeys> confirmed = Optional.empty();
            if (submit.dryRun() || ask) {
                OperationStatus plan = operations().dryRun(request);
                if (plan.phase() != Phase.SUCCEED || submit.dryRun()) {
                    return printResult(plan, () -> StatusText.plan(plan));
                }
                confirmed = operations().planShownBy(plan.id());
                notes().print(StatusText.plan(plan));
                confirm("Go ahead?");
            }
            String prefix = request.type().verb() + "-" + request.target().cluster();
            String started = operations().submit(request, id.orElseGet(() -> Temporal.newId(prefix)), confirmed);
            OperationStatus status = submit.detach()
                    ? operations().follow(started, each -> {}, OperationStatus::accepted)
                    : followSubmitted(started);
            // If the plan changed after the user confirmed it, the run was refused: ask again. Not with --id, because
            // an id can be used only once.
            boolean askAgain = ask
                    && id.isEmpty()
                    && status.refused()
                    && operations().planShownBy(started).isPresent();
            if (!askAgain) {
                return printResult(status, () -> submit.detach() ? status.id() : epilogue(status));
            }
            notes().println("The cluster has changed since the plan was shown, and nothing was done.");
        }
    }

    private Exit printResult(OperationStatus status, Supplier<String> text) {
        print(status, status.phase() == Phase.FAILED ? () -> "" : text);
        if (status.phase() == Phase.FAILED) {
            StatusText.errors(status).forEach(this::printError);
            if (!json() && !status.dryRun()) {
                notes().println(Text.plain(status.conclusion()));
            }
        }
        return Exit.of(status);
    }
}
