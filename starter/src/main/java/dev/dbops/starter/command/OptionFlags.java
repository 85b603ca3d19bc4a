package dev.dbops.starter.command;

import dev.dbops.cluster.HazardCode;
import dev.dbops.hold.ApprovalPoint;
import dev.dbops.hold.Holds;
import dev.dbops.hold.Window;
import dev.dbops.operation.Options;
import dev.dbops.time.Times;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that set an operation's {@link Options}. */
public final class OptionFlags {
    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            order = 30,
            description =
                    "Time limit for the operation, not counting time queued or awaiting an approval or window (default: 30m).")
    private Duration timeout = Options.DEFAULT.timeout();

    @Option(
            names = "--member-timeout",
            paramLabel = "TIME",
            order = 31,
            description = "Time limit for one member to become healthy, or to be safe to take down (default: 5m).")
    private Duration memberTimeout = Options.DEFAULT.memberTimeout();

    @Option(
            names = "--wait-for-state",
            paramLabel = "TIME",
            order = 32,
            description =
                    "How long to wait for a cluster state that allows the operation (default: 5m for a transient state, else 0).")
    private @Nullable Duration waitForState;

    @Option(
            names = "--accept",
            completionCandidates = HazardCodes.class,
            paramLabel = "CODE",
            split = ",",
            order = 34,
            description = "Proceeds despite this hazard, such as data-loss. The refusal names the code. Repeatable.")
    private List<String> accept = new ArrayList<>();

    @Option(
            names = "--require-pooler-hold",
            order = 35,
            description = "Fails, instead of warning, if PgBouncer cannot be paused while the primary moves.")
    private boolean requirePoolerHold;

    @Option(
            names = "--backup-first",
            order = 36,
            description = "Runs the cluster's own backup first, and changes nothing if that fails.")
    private boolean backupFirst;

    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            order = 33,
            description = "Why the operation is run. Shown by 'dbops list'.")
    private @Nullable String reason;

    @Option(
            names = "--approval",
            paramLabel = "WHEN",
            order = 40,
            description =
                    "Waits for 'dbops approve' before the first change (start) or before touching the primary (primary).")
    private @Nullable ApprovalPoint approval;

    @Option(
            names = "--approval-timeout",
            paramLabel = "TIME",
            order = 41,
            description = "Fails if no approval arrives within this time (default: 24h).")
    private Duration approvalTimeout = Holds.NONE.approvalTimeout();

    @Option(
            names = "--at",
            paramLabel = "TIME",
            order = 42,
            description = "Starts no earlier than this time, such as 22:30 or '2030-01-05 02:00 Europe/Berlin'.")
    private @Nullable String at;

    @Option(
            names = "--window",
            paramLabel = "WINDOW",
            order = 43,
            description =
                    "Runs only in this maintenance window, such as 'Sat 02:00-04:00 Europe/Berlin'. Overrides dbops.dev/window.")
    private @Nullable String window;

    @Option(names = "--now", order = 44, description = "Ignores the cluster's dbops.dev/window annotation.")
    private boolean now;

    @Option(
            names = "--max-delay",
            paramLabel = "TIME",
            order = 45,
            description =
                    "Does not run if an outage delays it this long past --at or its scheduled time (default: 10m).")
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
                        approval,
                        approvalTimeout,
                        at == null ? null : Times.parse(at, ZonedDateTime.now(ZoneId.systemDefault())),
                        window == null ? null : Window.parse(window),
                        now,
                        maxDelay));
    }

    static final class HazardCodes implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return HazardCode.refusing().iterator();
        }
    }
}
