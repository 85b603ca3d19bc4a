package dev.dbops.activities;

import dev.dbops.attempt.Pulse;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.PodId;
import dev.dbops.failure.PermanentFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Ends a wait early for a member that plainly cannot start. One bad look is not enough: a pull or a start may fail once. */
final class Casualties {
    private static final Duration BENEFIT_OF_THE_DOUBT = Duration.ofSeconds(8);

    private final Map<PodId, Duration> firstSeen = new HashMap<>();

    void check(List<Member> members) {
        Duration now = Pulse.spent();
        for (Member member : members) {
            if (member.cannotStart()
                    && now.minus(firstSeen.computeIfAbsent(member.pod(), pod -> now))
                                    .compareTo(BENEFIT_OF_THE_DOUBT)
                            >= 0) {
                throw new PermanentFailure(
                        member.condition() + "; see 'kubectl describe pod " + member.name() + "' and its logs");
            }
        }
    }
}
