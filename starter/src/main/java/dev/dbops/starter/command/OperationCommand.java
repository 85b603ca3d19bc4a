package dev.dbops.starter.command;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Base class of the subcommands that start an operation on one named cluster. Each adds its own flags and builds its request. */
public abstract class OperationCommand extends SubmittingVerb {
    @Parameters(index = "0", paramLabel = "CLUSTER", description = "The cluster's name, as 'dbops clusters' shows it.")
    private String cluster;

    @Mixin
    private NamespaceOption namespace;

    @Option(
            names = "--component",
            paramLabel = "NAME",
            order = 21,
            description = "Acts only on this component. Required if the operation could apply to several. Repeatable.")
    private List<String> components = new ArrayList<>();

    protected abstract OperationRequest request(Target target, Options options);

    @Override
    public final OperationRequest request() {
        return request(new Target(namespace.resolve(environment()), cluster, components), options());
    }
}
