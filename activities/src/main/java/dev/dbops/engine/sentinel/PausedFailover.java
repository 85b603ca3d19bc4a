package dev.dbops.engine.sentinel;

import static java.util.stream.Collectors.joining;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.failure.PermanentFailure;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** Switches Redis over by running handover.sh, which pauses writes on the old primary and then requests a Sentinel failover. */
record PausedFailover(
        Server from, Server to, List<Server> followers, Sentinel sentinel, String master, long pauseMillis) {
    private static final String SCRIPT = Scripts.read(PausedFailover.class, "handover.sh");
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final long LONGEST_PAUSE_MILLIS = 4_000;
    private static final long SHORTEST_DOWN_AFTER_MILLIS = 1_000;

    /** How long a Redis operator may take to react after briefly seeing two primaries. Writes stay paused for this time. */
    private static final long OPERATORS_DELAY_MILLIS = 2_000;

    static PausedFailover prepare(RedisView view, Server from, Server to) {
        String master = view.masterName()
                .orElseThrow(() -> new PermanentFailure("no running Sentinel monitors " + from.name()
                        + ", which is still primary; a switchover needs a Sentinel, so check the Sentinels' pods"));
        long downAfter = view.downAfterMillis();
        if (downAfter < SHORTEST_DOWN_AFTER_MILLIS) {
            throw new PermanentFailure(
                    "down-after-milliseconds is " + downAfter + ", which leaves no time to pause writes; raise it to "
                            + SHORTEST_DOWN_AFTER_MILLIS + " or more. " + from.name() + " is still primary");
        }
        Sentinel sentinel = view.sentinels().stream()
                .filter(each ->
                        !each.tilted() && each.problem(master, view.sentinels()).isEmpty())
                .min(Comparator.comparing((Sentinel each) -> !knows(each, master, to))
                        .thenComparing(each -> !each.name().equals(from.name())))
                .orElseThrow(
                        () -> new IllegalStateException("every Sentinel is in TILT mode or cannot reach the others"));
        List<Server> followers = view.servers().stream()
                .filter(each -> each.responds() && !each.isPrimary())
                .filter(each -> !each.name().equals(to.name()))
                .toList();
        return new PausedFailover(from, to, followers, sentinel, master, pauseMillis(view));
    }

    /** Returns how long to pause writes. CLIENT PAUSE also blocks the Sentinels' messages, so it must be shorter than down-after-milliseconds. */
    static long pauseMillis(RedisView view) {
        return Math.min(LONGEST_PAUSE_MILLIS, view.downAfterMillis() * 4 / 5);
    }

    /** Runs handover.sh in the primary's container, so that the script dies with the primary. If it cannot log in there, uses the Sentinel's container. */
    void run(ComponentState state, RedisCli redis, RedisCli sentinelCli, long priority) {
        long settle = state.workload().owner() == null ? 0 : OPERATORS_DELAY_MILLIS;
        String text = variables(redis, sentinelCli, priority) + "settle=" + settle + "\n" + SCRIPT;
        String outcome =
                redis.run(state, from.pod(), "handover", text, LIMIT).output().strip();
        if (outcome.startsWith("no-login: ")) {
            outcome = sentinelCli
                    .run(state, sentinel.pod(), "handover", text, LIMIT)
                    .output()
                    .strip();
        }
        if (outcome.startsWith("failed: ") || outcome.startsWith("no-login: ")) {
            throw new PermanentFailure("the switchover from " + from.name() + " to " + to.name() + " failed: "
                    + outcome.substring(outcome.indexOf(' ') + 1));
        } else if (!outcome.equals("moved")) {
            throw new IllegalStateException(
                    "the switchover script in " + from.name() + " ended without reporting a result");
        }
    }

    private String variables(RedisCli redis, RedisCli sentinelCli, long priority) {
        String others = followers.stream().map(each -> address(each.pod())).collect(joining(" "));
        return "primary=" + Scripts.quote(address(from.pod()))
                + " candidate=" + Scripts.quote(address(to.pod()))
                + " followers=" + Scripts.quote(others)
                + " watcher=" + Scripts.quote(address(sentinel.pod()))
                + " port=" + redis.port()
                + " watcher_port=" + sentinelCli.port()
                + " master=" + Scripts.quote(master)
                + " candidate_id=" + Scripts.quote(to.runId())
                + " priority=" + priority
                + " hold=" + pauseMillis + "\n";
    }

    private static boolean knows(Sentinel sentinel, String master, Server replica) {
        return sentinel.monitor(master).stream()
                .flatMap(monitor -> monitor.replicas().stream())
                .anyMatch(known -> replica.matches(known) && known.reachable());
    }

    private static String address(Pod pod) {
        return pod.getStatus().getPodIP();
    }
}
