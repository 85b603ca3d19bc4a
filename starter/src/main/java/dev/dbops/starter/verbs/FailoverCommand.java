package dev.dbops.starter.verbs;

import dev.dbops.failover.FailoverRequest;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.starter.command.OperationCommand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Fences a primary that is gone, and promotes the most advanced replica.",
        footer = {
            "",
            "It ignores maintenance windows, and terminates any operation that is running on the cluster.",
            "",
            "Examples:",
            "  dbops failover pg --accept data-loss",
            "  dbops failover pg --rejoin pg-0 --accept data-loss"
        })
public final class FailoverCommand extends OperationCommand {
    @Option(
            names = "--candidate",
            paramLabel = "POD",
            description = "The replica to promote (default: the most advanced).")
    private @Nullable String candidate;

    @Option(
            names = "--rejoin",
            paramLabel = "POD",
            description = "Instead of promoting, starts a member that a failover has fenced, as a replica. Repeatable.")
    private List<String> rejoin = new ArrayList<>();

    @Override
    protected OperationRequest request(Target target, Options options) {
        return new FailoverRequest(target, options, candidate, rejoin);
    }
}
