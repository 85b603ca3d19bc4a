package dev.dbops.engine.sentinel;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Parallel;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import java.util.List;

/**
 * Holds writes on every member until its pod has gone, so that all stop with the same data, whichever leads afterwards. The
 * replicas are held too, since a hook or a Sentinel may promote one meanwhile. Each hold ends by itself.
 */
record FinalHold(ComponentState state, RedisCli cli) {
    private static final String CATCH_UP = Scripts.read(FinalHold.class, "catch-up.sh");
    private static final long USUAL_GRACE_SECONDS = 30;
    private static final long LONGEST_SECONDS = 120;
    private static final long KUBELET_SECONDS = 10;

    void holdAll(Server primary, List<Server> servers) {
        long grace =
                requireNonNullElse(primary.pod().getSpec().getTerminationGracePeriodSeconds(), USUAL_GRACE_SECONDS);
        String hold = RedisCli.send(
                "CLIENT", "PAUSE", String.valueOf(1000 * Math.min(LONGEST_SECONDS, grace + KUBELET_SECONDS)), "WRITE");
        long offset = Server.parse(primary.pod(), cli.ask(state, primary.pod(), hold + Server.QUESTIONS))
                .info()
                .number("master_repl_offset");
        // A replica that is held applies no more of the stream, so it must have all of it first.
        Parallel.map(
                servers.stream()
                        .filter(server ->
                                server.info().text("master_link_status").equals("up"))
                        .toList(),
                replica -> cli.attempt(state, replica.pod(), "offset=" + offset + "\n" + CATCH_UP + hold));
    }
}
