package dev.dbops.starter.verbs;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.hold.Approver;
import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.command.Verb;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Approves an operation that is waiting for approval.",
        footer = {"", "Example:", "  dbops approve restart-pg-1a2b3c4d --by ana"})
public final class ApproveCommand extends Verb {
    @Parameters(paramLabel = "ID", description = "The operation's id.")
    private String id;

    @Option(
            names = "--by",
            paramLabel = "NAME",
            description = "The approver's name (default: DBOPS_USER, else your login name).")
    private @Nullable String by;

    @Override
    protected Exit run() {
        Approver approver = Approver.named(requireNonNullElse(by, environment().user()));
        OperationStatus status = operations().approve(id, approver);
        String outcome = status.approvals().isEmpty() || status.awaitsApproval() ? "The approval is sent" : "Approved";
        print(status, () -> outcome + "; 'dbops watch " + id + "' follows the operation.");
        return Exit.OK;
    }
}
