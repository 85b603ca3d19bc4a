package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.starter.command.OperationCommand;
import dev.dbops.template.UpgradeRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Changes the image, one member at a time. Rolls back, while that is safe, if a member does not recover.",
        footer = {
            "",
            "Examples:",
            "  dbops upgrade pg --image example/postgres:15.8",
            "  dbops upgrade shop --service-version 15.8.0"
        })
public final class UpgradeCommand extends OperationCommand {
    @Option(names = "--image", paramLabel = "IMAGE", description = "The new image.")
    private @Nullable String image;

    @Option(
            names = "--container",
            paramLabel = "NAME",
            description =
                    "Changes only this container (default: all that use the database's image, including init containers).")
    private @Nullable String container;

    @Option(
            names = "--service-version",
            paramLabel = "VERSION",
            description = "The new serviceVersion of a KubeBlocks cluster, instead of --image.")
    private @Nullable String serviceVersion;

    @Override
    protected OperationRequest request(Target target, Options options) {
        return new UpgradeRequest(target, options, image, container, serviceVersion);
    }
}
