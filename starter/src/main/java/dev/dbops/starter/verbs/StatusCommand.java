package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.FleetStatus;
import dev.dbops.starter.client.Operations;
import dev.dbops.starter.command.Verb;
import dev.dbops.starter.view.FleetView;
import dev.dbops.starter.view.StatusText;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Shows an operation's phase, steps and result.",
        footer = {"", "Example:", "  dbops status restart-pg-1a2b3c4d -o json"})
public final class StatusCommand extends Verb {
    @Parameters(paramLabel = "ID", description = "The id of an operation, a fleet run or a drain.")
    private String id;

    @Override
    protected Exit run() {
        Optional<OperationStatus> operation = operations().find(id);
        if (operation.isPresent()) {
            print(operation.get(), () -> StatusText.full(operation.get()));
        } else {
            FleetStatus fleet = fleets().find(id).orElseThrow(() -> Operations.unknown(id));
            print(fleet, () -> FleetView.report(fleet));
        }
        return Exit.OK;
    }
}
