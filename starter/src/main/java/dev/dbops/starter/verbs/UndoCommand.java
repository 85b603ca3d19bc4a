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

@Command(
        description = "Reverts what a finished operation changed, unless it has been changed again since.",
        footer = {"", "Example:", "  dbops undo reconfigure-pg-1a2b3c4d --dry-run"})
public final class UndoCommand extends SubmittingVerb {
    @Parameters(paramLabel = "ID", description = "The id of the operation to undo.")
    private String undone;

    @Option(
            names = "--component",
            paramLabel = "NAME",
            order = 21,
            description = "Reverts only this component. Repeatable.")
    private List<String> components = new ArrayList<>();

    @Override
    public OperationRequest request() {
        operations().requireOnThisQueue(undone);
        OperationStatus done = operations().status(undone);
        return Catalog.of(done.type()).inverse().apply(new FinishedOperation(done, components, options()));
    }
}
