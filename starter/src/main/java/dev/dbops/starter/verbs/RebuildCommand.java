package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.rebuild.RebuildRequest;
import dev.dbops.starter.command.OperationCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** dbops rebuild. */
@Command(
        description = "Discards a replica's data and copies it afresh from the primary.",
        footer = {"", "Example:", "  dbops rebuild pg --member pg-2 --timeout 4h"})
public final class RebuildCommand extends OperationCommand {
    @Option(
            names = "--member",
            paramLabel = "POD",
            required = true,
            description = "The replica. It need not be able to start.")
    private String member = "";

    @Override
    protected OperationRequest request(Target target, Options options) {
        return new RebuildRequest(target, options, member);
    }
}
