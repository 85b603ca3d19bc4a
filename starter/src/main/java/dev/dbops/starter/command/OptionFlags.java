package dev.dbops.starter.command;

import dev.dbops.hold.ApprovalPoint;
import dev.dbops.hold.Holds;
import dev.dbops.hold.Window;
import dev.dbops.operation.Options;
import dev.dbops.time.Times;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that make an operation's options. */
public final class OptionFlags {
    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            order = 30,
            description = "For the whole operation, once it has its turn (default: 30m).")
    private Duration timeout = Options.DEFAULT.timeout();

    @Option(
            names = "--member-timeout",
            paramLabel = "TIME",
            order = 31,
            description = "For one member to come back (default: 5m).")
    private Duration memberTimeout = Options.DEFAULT.memberTimeout();

    @Option(
            names = "--wait-for-state",
            paramLabel = "TIME",
            order = 32,
            description = "Waits this long for the cluster to be in a state that allows the operation.")
    private @Nullable Duration waitForState;

    @Option(
            names = "--accept",
            completionCandidates = Choices.Hazards.class,
            paramLabel = "CODE",
            split = ",",
            order = 34,
            description = "Goes ahead in spite of a hazard that the refusal names, such as data-loss. Repeatable.")
    private List<String> accept = new ArrayList<>();

    @Option(
            names = "--require-pooler-hold",
            order = 35,
            description = "Fails if PgBouncer's clients cannot be held while the primary moves, instead of going on.")
    private boolean requirePoolerHold;

    @Option(
            names = "--backup-first",
            order = 36,
            description = "Runs the cluster's own backup first, and changes nothing if that fails.")
    private boolean backupFirst;

    @Option(names = "--reason", paramLabel = "TEXT", order = 33, description = "Why, for 'dbops list'.")
    private @Nullable String reason;

    @Option(
            names = "--approval",
            completionCandidates = Choices.Approvals.class,
            paramLabel = "WHEN",
            order = 40,
            description = "Waits for 'dbops approve': at the start, or before the primary.")
    private @Nullable String approval;

    @Option(
            names = "--approval-timeout",
            paramLabel = "TIME",
            order = 41,
            description = "For an approval to come (default: 24h).")
    private Duration approvalTimeout = Holds.NONE.approvalTimeout();

    @Option(
            names = "--at",
            paramLabel = "TIME",
            order = 42,
            description = "Starts no earlier, as in '2030-01-05 02:00 Europe/Berlin'.")
    private @Nullable String at;

    @Option(
            names = "--window",
            paramLabel = "WINDOW",
            order = 43,
            description = "Acts only within it, as in 'Sat 02:00-04:00 Europe/Berlin'.")
    private @Nullable String window;

    @Option(names = "--now", order = 44, description = "Ignores the cluster's own window.")
    private boolean now;

    @Option(
            names = "--max-delay",
            paramLabel = "TIME",
            order = 45,
            description = "Gives up if an outage makes it later than this for --at or its schedule (default: 10m).")
    private Duration maxDelay = Holds.NONE.maxDelay();

    public Options options() {
        return Options.DEFAULT
                .withTimeout(timeout)
                .withMemberTimeout(memberTimeout)
                .withWaitForState(waitForState)
                .withReason(reason)
                .withAccept(accept)
                .withBackupFirst(backupFirst)
                .withRequirePoolerHold(requirePoolerHold)
                .withHolds(new Holds(
                        approval == null ? null : ApprovalPoint.parse(approval),
                        approvalTimeout,
                        at == null ? null : Times.parse(at, ZonedDateTime.now(ZoneId.systemDefault())),
                        window == null ? null : Window.parse(window),
                        now,
                        maxDelay));
    }
}
