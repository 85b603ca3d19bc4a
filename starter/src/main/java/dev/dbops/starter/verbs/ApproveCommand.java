package dev.dbops.starter.verbs;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import dev.dbops.hold.Approver;
import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.FleetStatus;
import dev.dbops.starter.command.Verb;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Approves an operation that is waiting for approval, or all the operations of a fleet run or a drain.",
        footer = {"", "Example:", "  dbops approve restart-pg-1a2b3c4d"})
public final class ApproveCommand extends Verb {
    @Parameters(paramLabel = "ID", description = "The id of an operation, a fleet run or a drain.")
    private String id;

    @Option(
            names = "--by",
            paramLabel = "NAME",
            description =
                    "The approver's unverified name, when talking to Temporal directly (default: DBOPS_USER, else your login name).")
    private @Nullable String by;

    @Override
    protected Exit run() {
        String user = temporal().user();
        if (by != null && !by.equals(user) && temporal().apiServer() != null) {
            throw new Refusal("Kubernetes has authenticated you as " + user
                    + ", and you cannot approve as anyone else; leave out --by");
        }
        Approver approver = Approver.named(requireNonNullElse(by, user));
        Optional<FleetStatus> fleet = fleets().find(id);
        if (fleet.isPresent()) {
            fleets().approve(fleet.get(), approver);
            print(
                    fleet.get(),
                    () -> "The approval of all its operations is sent; 'dbops watch " + id + "' follows them.");
            return Exit.OK;
        }
        OperationStatus status = operations().approve(id, approver);
        String outcome = status.approvals().isEmpty() || status.awaitsApproval() ? "The approval is sent" : "Approved";
        print(status, () -> outcome + "; 'dbops watch " + id + "' follows the operation.");
        return Exit.OK;
    }
}
