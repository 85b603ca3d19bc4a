package dev.dbops.starter.verbs;

import dev.dbops.backup.BackupRequest;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.starter.command.OperationCommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Runs the cluster's existing backup job or operator backup, and waits for it to finish.",
        footer = {
            "",
            "Examples:",
            "  kubectl annotate statefulset pg dbops.dev/backup=cronjob/pg-dump",
            "  dbops backup pg --timeout 2h",
            "  dbops backup pg --verify"
        })
public final class BackupCommand extends OperationCommand {
    @Option(
            names = "--verify",
            description = "Restores the backup into a scratch cluster, checks it, and removes that cluster.")
    private boolean verify;

    @Option(
            names = "--backup",
            paramLabel = "NAME",
            description = "With --verify, checks this existing backup instead of taking one.")
    private @Nullable String backup;

    @Override
    protected OperationRequest request(Target target, Options options) {
        return new BackupRequest(target, options, verify, backup);
    }
}
