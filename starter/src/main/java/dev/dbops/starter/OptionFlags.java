package dev.dbops.starter;

import dev.dbops.operation.Options;
import java.time.Duration;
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

    public Options options() {
        return Options.DEFAULT
                .withTimeout(timeout)
                .withMemberTimeout(memberTimeout)
                .withWaitForState(waitForState);
    }
}
