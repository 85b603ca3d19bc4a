package dev.dbops.engine.sentinel;

import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One Sentinel's state.
 *
 * @param error why it did not respond, or null if it did
 */
record Sentinel(
        Pod pod,
        String id,
        Fields info,
        List<Monitor> monitors,
        @Nullable String error) {
    static final String SCRIPT = Scripts.read(Sentinel.class, "sentinel-state.sh");

    /** One master that a Sentinel monitors, with the other Sentinels and the replicas that the Sentinel has discovered for it. */
    record Monitor(Fields master, List<Fields> sentinels, List<Fields> replicas) {
        String name() {
            return master.text("name");
        }

        boolean concerns(Server server) {
            return server.matches(master) || replicas.stream().anyMatch(server::matches);
        }

        boolean reaches(Sentinel other) {
            return sentinels.stream().anyMatch(known -> known.text("runid").equals(other.id()) && known.reachable());
        }
    }

    static Sentinel ask(ComponentState state, Pod pod, RedisCli cli) {
        return Probes.attempt(
                () -> parse(pod, cli.ask(state, pod, SCRIPT)),
                why -> new Sentinel(pod, "", new Fields(Map.of()), List.of(), why));
    }

    static Sentinel parse(Pod pod, String output) {
        Fields sections = Fields.ofSections(output);
        Function<String, List<Fields>> records =
                title -> Reply.parse(sections.text(title)).records();
        List<Monitor> monitors = records.apply("masters").stream()
                .map(master -> new Monitor(
                        master,
                        records.apply("sentinels " + master.text("name")),
                        records.apply("replicas " + master.text("name"))))
                .toList();
        String id = String.join("", Reply.parse(sections.text("id")).values());
        String error = id.isEmpty() ? "SENTINEL MYID returned no ID; dbops needs Redis 6.2 or later" : null;
        return new Sentinel(pod, id, Fields.ofInfo(sections.text("info")), monitors, error);
    }

    String name() {
        return Pods.name(pod);
    }

    boolean responds() {
        return error == null;
    }

    /** Returns whether the Sentinel is in TILT mode, in which it accepts SENTINEL FAILOVER but may act on it up to 30 s later. */
    boolean tilted() {
        return info.number("sentinel_tilt") != 0;
    }

    Optional<Monitor> monitor(String master) {
        return monitors.stream()
                .filter(monitor -> monitor.name().equals(master))
                .findFirst();
    }

    /** Returns why this Sentinel could not take part in a failover, if so. When two Sentinels cannot reach each other, only the younger one reports it. */
    Optional<String> problem(String master, List<Sentinel> all) {
        Optional<Monitor> own = monitor(master);
        if (!responds() || own.isEmpty()) {
            return Optional.of(responds() ? "does not monitor " + master : "does not answer: " + error);
        }
        return all.stream()
                .filter(other -> !other.name().equals(name()) && other.uptime() >= uptime())
                .filter(other -> other.monitor(master)
                        .filter(theirs -> !theirs.reaches(this) || !own.get().reaches(other))
                        .isPresent())
                .map(other -> "is not yet connected to the Sentinel in " + other.name())
                .findFirst();
    }

    long uptime() {
        return info.number("uptime_in_seconds");
    }
}
