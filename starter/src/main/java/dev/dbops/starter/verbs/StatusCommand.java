package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.Exit;
import dev.dbops.starter.Verb;
import dev.dbops.starter.fleet.FleetView;
import dev.dbops.starter.view.StatusText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** dbops status. */
@Command(
        description = "Shows where an operation stands.",
        footer = {"", "Example:", "  dbops status restart-pg-1a2b3c4d -o json"})
public final class StatusCommand extends Verb {
    @Parameters(paramLabel = "ID", description = "The operation's id.")
    private String id;

    @Override
    protected Exit run() {
        fleets().find(id).ifPresentOrElse(rollout -> print(rollout, () -> FleetView.report(rollout)), () -> {
            OperationStatus status = operations().status(id);
            print(status, () -> StatusText.full(status));
        });
        return Exit.OK;
    }
}
