package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.starter.command.OperationCommand;
import dev.dbops.stop.StartRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Starts a stopped cluster, with the number of members that it had.",
        footer = {"", "Examples:", "  dbops start pg", "  dbops start pg --replicas 3"})
public final class StartCommand extends OperationCommand {
    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "The number of members, if 'dbops stop' recorded none.")
    private @Nullable Integer replicas;

    @Override
    protected OperationRequest request(Target target, Options options) {
        return new StartRequest(target, options, replicas);
    }
}
