package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.rebuild.RebuildRequest;
import dev.dbops.starter.command.OperationCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Deletes a replica's data and copies it again from the primary.",
        footer = {"", "Example:", "  dbops rebuild pg --member pg-2 --timeout 4h"})
public final class RebuildCommand extends OperationCommand {
    @Option(
            names = "--member",
            paramLabel = "POD",
            required = true,
            description = "The replica to rebuild. It does not have to be running.")
    private String member = "";

    @Override
    protected OperationRequest request(Target target, Options options) {
        return new RebuildRequest(target, options, member);
    }
}
