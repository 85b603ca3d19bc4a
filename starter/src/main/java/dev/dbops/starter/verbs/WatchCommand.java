package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.command.Verb;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Shows an operation's progress until it ends, and exits with its exit code.",
        footer = {"", "Example:", "  dbops watch restart-pg-1a2b3c4d"})
public final class WatchCommand extends Verb {
    @Parameters(paramLabel = "ID", description = "The id of an operation, a fleet run or a drain.")
    private String id;

    @Override
    protected Exit run() {
        if (fleets().find(id).isPresent()) {
            return followFleet(id, false);
        }
        OperationStatus status = follow(id);
        print(status, () -> "");
        return Exit.of(status);
    }
}
