package dev.dbops.engine.sentinel;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Parallel;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import java.util.List;

/**
 * Pauses writes on every member until its pod is gone, so that all stop with the same data, whichever becomes primary later.
 * Replicas are paused too, since a hook or a Sentinel may promote one meanwhile. Each pause expires by itself.
 */
record ShutdownPause(ComponentState state, RedisCli cli) {
    private static final String CATCH_UP = Scripts.read(ShutdownPause.class, "catch-up.sh");
    private static final long USUAL_GRACE_SECONDS = 30;
    private static final long LONGEST_SECONDS = 120;
    private static final long KUBELET_SECONDS = 10;

    void pauseAll(Server primary, List<Server> servers) {
        long grace =
                requireNonNullElse(primary.pod().getSpec().getTerminationGracePeriodSeconds(), USUAL_GRACE_SECONDS);
        String pause = RedisCli.send(
                "CLIENT", "PAUSE", String.valueOf(1000 * Math.min(LONGEST_SECONDS, grace + KUBELET_SECONDS)), "WRITE");
        long offset = Server.parse(primary.pod(), cli.ask(state, primary.pod(), pause + Server.SCRIPT))
                .info()
                .number("master_repl_offset");
        // A paused replica stops applying replication, so it must catch up first.
        Parallel.map(
                servers.stream().filter(Server::linkUp).toList(),
                replica -> cli.attempt(state, replica.pod(), "offset=" + offset + "\n" + CATCH_UP + pause));
    }
}
