package dev.dbops.settings;

import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.PodExec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What was already wrong before a change, and so must not be blamed on it. Saved with the {@link SettingsChange}.
 *
 * @param lockedOut the members on which a new client could not log in, or could not write
 * @param serving whether any member was replicating and accepted logins
 * @param suspect whether all members were down, probably because of the settings
 */
record Baseline(Map<String, AccessFailure.Kind> lockedOut, List<String> down, boolean serving, boolean suspect) {
    static final Baseline HEALTHY = new Baseline(Map.of(), List.of(), true, false);

    static Baseline of(ComponentConfig config, Component seen, boolean restoring) {
        List<Member> members = seen.members();
        List<String> down = members.stream()
                .filter(member -> member.health() == Health.DOWN)
                .map(Member::name)
                .toList();
        List<PodExec> up = config.running().stream()
                .filter(member -> !down.contains(member.name()))
                .toList();
        List<Optional<AccessFailure>> answers = Parallel.map(up, config.driver()::tryLoginIfReachable);
        Map<String, AccessFailure.Kind> lockedOut = new TreeMap<>();
        for (int i = 0; i < up.size(); i++) {
            if (answers.get(i).isPresent()) {
                lockedOut.put(up.get(i).name(), answers.get(i).get().kind());
            }
        }
        boolean serving = members.stream()
                .anyMatch(member -> member.replicating() && lockedOut.get(member.name()) != AccessFailure.Kind.LOGIN);
        boolean suspect =
                down.size() == members.size() && (restoring || members.stream().anyMatch(Member::cannotStart));
        return new Baseline(lockedOut, down, serving, suspect);
    }

    boolean alreadyFailed(String member, AccessFailure.Kind kind) {
        return lockedOut.get(member) == AccessFailure.Kind.LOGIN || lockedOut.get(member) == kind;
    }
}
