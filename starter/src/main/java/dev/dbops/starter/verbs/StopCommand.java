package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.starter.command.OperationCommand;
import dev.dbops.stop.StopRequest;
import picocli.CommandLine.Command;

@Command(
        description = "Stops a cluster, and records the number of members for 'dbops start'. PVCs are kept.",
        footer = {"", "Example:", "  dbops stop pg"})
public final class StopCommand extends OperationCommand {
    @Override
    protected OperationRequest request(Target target, Options options) {
        return new StopRequest(target, options);
    }
}
