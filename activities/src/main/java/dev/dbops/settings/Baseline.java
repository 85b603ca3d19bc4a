package dev.dbops.settings;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.PodExec;
import dev.dbops.reconfigure.SettingsActivities;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What was wrong before a change, and so is not held against it.
 *
 * @param serving whether any member was replicating and let clients in
 * @param suspect whether all were down, and the settings were the likely cause
 */
record Baseline(Map<String, AccessFailure.Kind> lockedOut, List<String> down, boolean serving, boolean suspect) {
    static final Baseline HEALTHY = new Baseline(Map.of(), List.of(), true, false);

    static Baseline of(ComponentConfig config, Component seen, SettingsActivities.Requested wanted) {
        List<String> down = seen.members().stream()
                .filter(member -> member.health() == Health.DOWN)
                .map(Member::name)
                .toList();
        List<PodExec> up = config.running().stream()
                .filter(member -> !down.contains(member.name()))
                .toList();
        List<Optional<AccessFailure>> answers = Parallel.map(up, member -> tryLogin(config, member));
        Map<String, AccessFailure.Kind> lockedOut = new TreeMap<>();
        for (int i = 0; i < up.size(); i++) {
            String name = up.get(i).name();
            answers.get(i).ifPresent(lockout -> lockedOut.put(name, lockout.kind()));
        }
        return new Baseline(
                lockedOut,
                down,
                seen.members().stream()
                        .anyMatch(member ->
                                member.replicating() && lockedOut.get(member.name()) != AccessFailure.Kind.LOGIN),
                down.size() == seen.members().size()
                        && (wanted.restore() != null || seen.members().stream().anyMatch(Member::cannotStart)));
    }

    boolean excuses(String member, AccessFailure lockout) {
        AccessFailure.Kind before = lockedOut.get(member);
        return before == AccessFailure.Kind.LOGIN || before == lockout.kind();
    }

    /** A member that cannot be reached has shown nothing. */
    static Optional<AccessFailure> tryLogin(ComponentConfig config, PodExec member) {
        try {
            return config.driver().tryLoginAndWrite(member);
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return Optional.empty();
        }
    }
}
