package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.restart.RestartRequest;
import dev.dbops.starter.command.OperationCommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Restarts one member at a time. The primary goes last, after a switchover.",
        footer = {"", "Examples:", "  dbops restart pg --dry-run", "  dbops restart pg --member pg-1"})
public final class RestartCommand extends OperationCommand {
    @Option(names = "--member", paramLabel = "POD", split = ",", description = "Restarts only this pod. Repeatable.")
    private List<String> members = new ArrayList<>();

    @Override
    protected OperationRequest request(Target target, Options options) {
        return new RestartRequest(target, options, members);
    }
}
