package dev.dbops.engine.sentinel;

import dev.dbops.attempt.Faults;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one Sentinel says.
 *
 * @param silence why it said nothing, if so
 */
record Watcher(
        Pod pod,
        String id,
        Fields info,
        List<Watch> watches,
        @Nullable String silence) {
    static final String QUESTIONS = Scripts.read(Watcher.class, "sentinel-state.sh");

    /** One master that it monitors, with the other Sentinels and the replicas that it knows of. */
    record Watch(Fields master, List<Fields> sentinels, List<Fields> replicas) {
        String name() {
            return master.text("name");
        }

        boolean concerns(Server server) {
            return server.matches(master) || replicas.stream().anyMatch(server::matches);
        }

        boolean inTouchWith(Watcher other) {
            return sentinels.stream().anyMatch(known -> known.text("runid").equals(other.id()) && known.reachable());
        }
    }

    static Watcher ask(ComponentState state, Pod pod, RedisCli cli) {
        try {
            return parse(pod, cli.ask(state, pod, QUESTIONS));
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return new Watcher(pod, "", new Fields(Map.of()), List.of(), Faults.describe(fault));
        }
    }

    static Watcher parse(Pod pod, String output) {
        Fields sections = Fields.ofSections(output);
        Function<String, List<Fields>> records =
                title -> Reply.parse(sections.text(title)).records();
        List<Watch> watches = records.apply("masters").stream()
                .map(master -> new Watch(
                        master,
                        records.apply("sentinels " + master.text("name")),
                        records.apply("replicas " + master.text("name"))))
                .toList();
        String id = String.join("", Reply.parse(sections.text("id")).values());
        return new Watcher(
                pod,
                id,
                Fields.ofInfo(sections.text("info")),
                watches,
                id.isEmpty() ? "SENTINEL MYID gave no id; it needs Redis 6.2" : null);
    }

    String name() {
        return Pods.name(pod);
    }

    boolean answers() {
        return silence == null;
    }

    /** In TILT mode a Sentinel accepts a failover, and carries it out up to 30 s later. */
    boolean tilted() {
        return info.number("sentinel_tilt") != 0;
    }

    Optional<Watch> watch(String master) {
        return watches.stream().filter(watch -> watch.name().equals(master)).findFirst();
    }

    /** Why it could not take part in a failover. Of two that are out of touch, the one that started later is blamed. */
    Optional<String> problem(String master, List<Watcher> all) {
        Optional<Watch> own = watch(master);
        if (!answers() || own.isEmpty()) {
            return Optional.of(answers() ? "does not monitor " + master : "does not answer: " + silence);
        }
        return all.stream()
                .filter(other -> !other.name().equals(name()) && other.uptime() >= uptime())
                .filter(other -> other.watch(master)
                        .filter(theirs ->
                                !theirs.inTouchWith(this) || !own.get().inTouchWith(other))
                        .isPresent())
                .map(other -> "is not yet in touch with the Sentinel in " + other.name())
                .findFirst();
    }

    long uptime() {
        return info.number("uptime_in_seconds");
    }
}
