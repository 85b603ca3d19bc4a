package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.StopRecord;
import dev.dbops.engine.NextPod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A start with no Sentinel to ask, at which the pods' own script decides who leads. The others then copy that member. */
record ColdStart(StartFiles files) {
    private static final Pattern SENTINELS_FILE = Pattern.compile("/[\\w./-]*sentinel[\\w.-]*\\.conf");

    /** In Bitnami's script, a member that finds no Sentinel and no such file leads. */
    private static final String EACH_LEADS = "master_in_persisted_conf";

    static ColdStart of(NextPod next, String container) {
        return new ColdStart(StartFiles.of(next, container, path -> Optional.empty()));
    }

    /** Whether the script takes the last primary from a Sentinel's file that outlives the pod. */
    boolean remembersPrimary() {
        return files.lines()
                .filter(line -> line.matches(".*\\b(awk|grep)\\s.*monitor.*"))
                .map(files.server()::expandKnown)
                .flatMap(line -> SENTINELS_FILE.matcher(line).results())
                .anyMatch(path -> files.pod().keeps(files.server().container(), path.group()));
    }

    /** For pods that start together. A member that is not running may remember itself as primary. */
    Optional<Hazard> inParallel(Component seen) {
        if (files.lines().anyMatch(line -> line.contains(EACH_LEADS)) && !remembersPrimary()) {
            return Optional.of(
                    HazardCode.DATA_LOSS.of(
                            "the pods of " + seen.workload().title()
                                    + " start together and do not remember their primary,"
                                    + " so each would start as one, and the writes of all but one would be lost",
                            "give the Sentinels a volume (sentinel.persistence.enabled), or use podManagementPolicy OrderedReady"));
        }
        List<Member> members = seen.members();
        return seen.primary()
                .flatMap(primary -> members.stream()
                        .filter(member -> !member.leads() && !member.replicating())
                        .filter(member ->
                                member.role() != Role.REPLICA || (member.equals(members.get(0)) && !remembersPrimary()))
                        .findFirst()
                        .map(stale -> HazardCode.DATA_LOSS.of(
                                "the pods start together, and " + stale.name()
                                        + " could take the lead without the latest writes of " + primary.name() + ": "
                                        + stale.condition(),
                                "wait until dbops describe shows " + stale.name() + " healthy")));
    }

    /** What the settings, as they are stored now, would make of the data that the stop recorded. */
    List<Hazard> after(StopRecord stop) {
        StartSettings start = StartSettings.of(files, "", false);
        Map<String, String> next = new HashMap<>(start.complete() ? Defaults.KNOWN : Map.of());
        start.effective().forEach((key, line) -> {
            next.remove(key);
            if (line.value() != null && line.certain()) {
                next.put(key, line.value());
            }
        });
        return stop.positions().stream()
                .map(Dataset::of)
                .filter(then -> then.leads() && then.keys() > 0)
                .flatMap(then -> after(then, next).stream())
                .toList();
    }

    private static Optional<Hazard> after(Dataset then, Map<String, String> next) {
        String remedy = "put the former value back until it has started, and then change it with dbops reconfigure";
        if (!then.logsWrites() && next.getOrDefault("appendonly", "").equalsIgnoreCase("yes")) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                    then.member() + " stopped with appendonly no and would start with appendonly yes,"
                            + " and so would not load its snapshot",
                    remedy));
        }
        return new Capacity(
                        then.number("memory"),
                        new Keyspace(then.keys(), then.keys() - then.keysWithoutTtl(), 0),
                        then.number("maxmemory"),
                        then.text("maxmemory_policy"))
                .under(next, then.member() + " would start with", remedy)
                .filter(hazard -> hazard.is(HazardCode.DATA_LOSS));
    }
}
