package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.starter.command.OperationCommand;
import dev.dbops.template.ResizeRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Changes CPU and memory requests, one member at a time.",
            "A limit changes too if it equalled the old request, or is below the new one."
        },
        footer = {"", "Example:", "  dbops resize pg --cpu 2 --memory 8Gi"})
public final class ResizeCommand extends OperationCommand {
    @Option(names = "--cpu", paramLabel = "CPU", description = "The new CPU request, such as 500m or 2.")
    private @Nullable String cpu;

    @Option(names = "--memory", paramLabel = "SIZE", description = "The new memory request, such as 8Gi.")
    private @Nullable String memory;

    @Option(names = "--container", paramLabel = "NAME", description = "The container (default: the database's).")
    private @Nullable String container;

    @Override
    protected OperationRequest request(Target target, Options options) {
        return new ResizeRequest(target, options, container, cpu, memory, null);
    }
}
