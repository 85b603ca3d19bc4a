package dev.dbops.engine.sentinel;

import static java.util.stream.Collectors.joining;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.failure.PermanentFailure;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** One run of handover.sh: a Sentinel failover during which the old primary takes no writes. */
record HeldFailover(Server from, Server to, List<Server> followers, Watcher watcher, String master, long holdMillis) {
    private static final String SCRIPT = Scripts.read(HeldFailover.class, "handover.sh");
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final long LONGEST_HOLD_MILLIS = 4_000;
    private static final long SHORTEST_DOWN_AFTER_MILLIS = 1_000;

    /** How long an operator that saw two primaries may take to act on it. */
    private static final long OPERATORS_DELAY_MILLIS = 2_000;

    static HeldFailover prepare(RedisView view, Server from, Server to) {
        String master = view.masterName()
                .orElseThrow(() -> new PermanentFailure(
                        "no running Sentinel monitors " + from.name() + ", which is still primary"));
        long downAfter = view.downAfterMillis();
        if (downAfter < SHORTEST_DOWN_AFTER_MILLIS) {
            throw new PermanentFailure(
                    "down-after-milliseconds is " + downAfter + ", which leaves no time to hold writes; raise it to "
                            + SHORTEST_DOWN_AFTER_MILLIS + " or more. " + from.name() + " is still primary");
        }
        Watcher watcher = view.watchers().stream()
                .filter(each ->
                        !each.tilted() && each.problem(master, view.watchers()).isEmpty())
                .min(Comparator.comparing((Watcher each) -> !knows(each, master, to))
                        .thenComparing(each -> !each.name().equals(from.name())))
                .orElseThrow(() ->
                        new IllegalStateException("every Sentinel is in TILT mode or out of touch with the others"));
        List<Server> followers = view.servers().stream()
                .filter(server -> server.silence() == null
                        && !server.leads()
                        && !server.name().equals(to.name()))
                .toList();
        return new HeldFailover(from, to, followers, watcher, master, holdMillis(view));
    }

    /** Held writes hold up the Sentinels' own messages too, so a longer hold would look like a dead primary. */
    static long holdMillis(RedisView view) {
        return Math.min(LONGEST_HOLD_MILLIS, view.downAfterMillis() * 4 / 5);
    }

    /** In the primary's container, which it cannot outlive; failing that in the Sentinel's, which has both passwords. */
    void run(ComponentState state, RedisCli redis, RedisCli sentinel, long priority) {
        long settle = state.workload().owner() == null ? 0 : OPERATORS_DELAY_MILLIS;
        String text = variables(redis, sentinel, priority) + "settle=" + settle + "\n" + SCRIPT;
        String outcome =
                redis.run(state, from.pod(), "handover", text, LIMIT).output().strip();
        if (outcome.startsWith("no-login: ")) {
            outcome = sentinel.run(state, watcher.pod(), "handover", text, LIMIT)
                    .output()
                    .strip();
        }
        if (outcome.startsWith("failed: ") || outcome.startsWith("no-login: ")) {
            throw new PermanentFailure("the handover from " + from.name() + " to " + to.name() + " failed: "
                    + outcome.substring(outcome.indexOf(' ') + 1));
        } else if (!outcome.equals("moved")) {
            throw new IllegalStateException("the handover in " + from.name() + " ended without saying how");
        }
    }

    private String variables(RedisCli redis, RedisCli sentinel, long priority) {
        return "primary=" + Scripts.quote(address(from.pod()))
                + " candidate=" + Scripts.quote(address(to.pod()))
                + " followers="
                + Scripts.quote(
                        followers.stream().map(each -> address(each.pod())).collect(joining(" ")))
                + " watcher=" + Scripts.quote(address(watcher.pod()))
                + " port=" + redis.port()
                + " watcher_port=" + sentinel.port()
                + " master=" + Scripts.quote(master)
                + " candidate_id=" + Scripts.quote(to.runId())
                + " priority=" + priority
                + " hold=" + holdMillis + "\n";
    }

    private static boolean knows(Watcher watcher, String master, Server replica) {
        return watcher.watch(master).stream()
                .flatMap(watch -> watch.replicas().stream())
                .anyMatch(known -> replica.matches(known) && known.reachable());
    }

    private static String address(Pod pod) {
        return pod.getStatus().getPodIP();
    }
}
