package dev.dbops.starter.verbs;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.rollout.RolloutRequest;
import dev.dbops.starter.command.OperationCommand;
import picocli.CommandLine.Command;

@Command(
        description =
                "Replaces the pods that have an outdated pod template, the primary last. Needs updateStrategy OnDelete.",
        footer = {"", "Example:", "  helm upgrade cache ./chart -f values.yaml && dbops rollout cache"})
public final class RolloutCommand extends OperationCommand {
    @Override
    protected OperationRequest request(Target target, Options options) {
        return new RolloutRequest(target, options, null);
    }
}
