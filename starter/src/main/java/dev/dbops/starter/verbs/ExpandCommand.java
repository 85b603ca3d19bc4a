package dev.dbops.starter.verbs;

import dev.dbops.expand.ExpandRequest;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.starter.command.OperationCommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Expands a PVC of every member.",
        footer = {"", "Example:", "  dbops expand pg --size 200Gi"})
public final class ExpandCommand extends OperationCommand {
    @Option(names = "--size", paramLabel = "SIZE", required = true, description = "The new size, such as 200Gi.")
    private String size = "";

    @Option(
            names = "--volume",
            paramLabel = "NAME",
            description = "The volume to expand. Required if members have several.")
    private @Nullable String volume;

    @Override
    protected OperationRequest request(Target target, Options options) {
        return new ExpandRequest(target, options, size, volume);
    }
}
