package dev.dbops.starter.verbs;

import dev.dbops.catalog.Catalog;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.command.SubmittingVerb;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** dbops undo. */
@Command(
        description = "Puts back what a finished operation changed, unless that has changed again since.",
        footer = {"", "Example:", "  dbops undo reconfigure-pg-1a2b3c4d --dry-run"})
public final class UndoCommand extends SubmittingVerb {
    @Parameters(paramLabel = "ID", description = "The id of the operation to undo.")
    private String undone;

    @Option(names = "--component", paramLabel = "NAME", order = 21, description = "Repeatable; undoes only these.")
    private List<String> components = new ArrayList<>();

    @Override
    public OperationRequest request() {
        operations().requireOnThisQueue(undone);
        OperationStatus done = operations().status(undone);
        return Catalog.of(done.type()).inverse().apply(new FinishedOperation(done, components, options()));
    }
}
