package dev.dbops.engine.sentinel;

import static dev.dbops.cluster.HazardCode.DATA_LOSS;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.StopRecord;
import dev.dbops.engine.NextPod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Checks that Redis can safely start after all its pods were stopped. No Sentinel is running then, so the startup script picks the primary. */
record ColdStart(StartFiles files) {
    private static final Pattern SENTINELS_FILE = Pattern.compile("/[\\w./-]*sentinel[\\w.-]*\\.conf");

    /** Text that identifies Bitnami's startup script, which starts Redis as primary if it finds neither a Sentinel nor a saved Sentinel file. */
    private static final String BITNAMI_MARKER = "master_in_persisted_conf";

    static ColdStart of(NextPod next, String container) {
        return new ColdStart(StartFiles.of(next, container, path -> Optional.empty()));
    }

    /** Returns whether the pods' startup script reads the last primary from a Sentinel configuration file on a persistent volume. */
    boolean remembersPrimary() {
        return files.lines()
                .filter(line -> line.matches(".*\\b(awk|grep)\\s.*monitor.*"))
                .map(files.server()::expandKnown)
                .flatMap(line -> SENTINELS_FILE.matcher(line).results())
                .anyMatch(path -> files.pod().keeps(files.server().container(), path.group()));
    }

    /** Returns a data-loss hazard if starting all Redis pods in parallel could produce several primaries, or a primary with stale data. */
    Optional<Hazard> inParallel(Component seen) {
        if (files.lines().anyMatch(line -> line.contains(BITNAMI_MARKER)) && !remembersPrimary()) {
            String why = "the pods of " + seen.workload().title() + " start together and do not remember their primary,"
                    + " so each would start as a primary, and the writes of all but one would be lost";
            String remedy =
                    "give the Sentinels a volume (the Helm value sentinel.persistence.enabled), or use podManagementPolicy OrderedReady";
            return Optional.of(DATA_LOSS.of(why, remedy));
        }
        for (Member member : seen.members()) {
            if (seen.primary().isEmpty() || member.leads() || member.replicating()) {
                continue;
            }
            if (member.role() != Role.REPLICA || (member.equals(seen.members().get(0)) && !remembersPrimary())) {
                return Optional.of(DATA_LOSS.of(
                        "the pods start together, and " + member.name()
                                + " could become primary without the latest writes of "
                                + seen.primary().get().name() + ": " + member.condition(),
                        "wait until dbops describe shows " + member.name() + " healthy"));
            }
        }
        return Optional.empty();
    }
    /** Returns the hazards of starting a stopped Redis with its current configuration, given the data size that was recorded when it stopped. */
    List<Hazard> after(StopRecord stop) {
        Map<String, String> next = StartSettings.of(files, "", false).values(Defaults.KNOWN, false);
        return stop.positions().stream()
                .map(Dataset::of)
                .filter(then -> then.isPrimary() && then.keys() > 0)
                .flatMap(then -> after(then, next).stream())
                .toList();
    }

    private static Optional<Hazard> after(Dataset then, Map<String, String> next) {
        String remedy =
                "put the setting's previous value back in Redis' configuration, start Redis, and then use dbops reconfigure";
        if (!then.aofEnabled() && next.getOrDefault("appendonly", "").equalsIgnoreCase("yes")) {
            return Optional.of(DATA_LOSS.of(
                    then.member() + " stopped with appendonly no and would start with appendonly yes,"
                            + " and so would not load its snapshot",
                    remedy));
        }
        Capacity.Keyspace keyspace = new Capacity.Keyspace(then.keys(), then.keys() - then.keysWithoutTtl(), 0);
        return new Capacity(then.number("memory"), keyspace, then.number("maxmemory"), then.text("maxmemory_policy"))
                .under(next, then.member() + " would start with", remedy)
                .filter(hazard -> hazard.is(DATA_LOSS));
    }
}
