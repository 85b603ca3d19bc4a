package dev.dbops.starter.verbs;

import dev.dbops.backup.BackupRequest;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.starter.command.OperationCommand;
import picocli.CommandLine.Command;

@Command(
        description = "Runs the cluster's existing backup job or operator backup, and waits for it to finish.",
        footer = {
            "",
            "Example:",
            "  kubectl annotate statefulset pg dbops.dev/backup=cronjob/pg-dump",
            "  dbops backup pg --timeout 2h"
        })
public final class BackupCommand extends OperationCommand {
    @Override
    protected OperationRequest request(Target target, Options options) {
        return new BackupRequest(target, options);
    }
}
