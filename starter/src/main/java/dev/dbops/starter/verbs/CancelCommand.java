package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.FleetStatus;
import dev.dbops.starter.command.Verb;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Cancels an operation. It stops at a safe point, and rolls back what it can.",
        footer = {"", "Example:", "  dbops cancel restart-pg-1a2b3c4d"})
public final class CancelCommand extends Verb {
    @Parameters(paramLabel = "ID", description = "The id of an operation, a fleet run or a drain.")
    private String id;

    @Override
    protected Exit run() {
        Optional<FleetStatus> fleet = fleets().find(id);
        if (fleet.isPresent()) {
            FleetStatus status = fleets().cancel(fleet.get());
            report(status, status.phase());
        } else {
            OperationStatus status = operations().cancel(id);
            report(status, status.phase());
        }
        return Exit.OK;
    }

    private void report(Object status, Phase phase) {
        String cancelling = "Cancelling " + id + "; 'dbops watch " + id + "' follows it.";
        print(status, () -> phase.ended() ? id + " is already cancelled." : cancelling);
    }
}
