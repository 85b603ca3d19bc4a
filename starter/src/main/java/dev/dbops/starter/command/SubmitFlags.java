package dev.dbops.starter.command;

import dev.dbops.failure.Refusal;
import dev.dbops.starter.client.Temporal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that control how a request is submitted. They are not part of the request. */
public final class SubmitFlags {
    /** The longest id of a fleet run or drain. It is below the usual 200, because each cluster's operation id is this id plus a numeric suffix. */
    private static final int MAX_FLEET_ID = 190;

    @Option(names = "--dry-run", order = 22, description = "Prints the plan and changes nothing.")
    private boolean dryRun;

    @Option(names = "--detach", order = 23, description = "Queues the operation, prints its id, and exits.")
    private boolean detach;

    @Option(
            names = {"-y", "--yes"},
            order = 24,
            description = "Skips the confirmation prompt, which appears only on a terminal.")
    private boolean yes;

    @Option(
            names = "--id",
            paramLabel = "ID",
            order = 25,
            description =
                    "The operation's id (default: generated). Repeating a request with the same id attaches to the first run.")
    private @Nullable String id;

    public boolean dryRun() {
        return dryRun;
    }

    public boolean detach() {
        return detach;
    }

    public boolean asks(Environment environment) {
        return environment.terminal() && !yes && !dryRun;
    }

    public Optional<String> id() {
        return Optional.ofNullable(id).map(Temporal::requireId);
    }

    /** Returns the id for a fleet run or a drain: the value of --id, or else a new id with this prefix. */
    public String fleetId(String prefix, String what) {
        String chosen = id().orElseGet(() -> Temporal.newId(prefix));
        if (chosen.length() > MAX_FLEET_ID) {
            throw new Refusal("the --id of " + what + " may have at most " + MAX_FLEET_ID + " characters");
        }
        return chosen;
    }
}
