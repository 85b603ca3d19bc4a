package dev.dbops.member;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.PodId;
import dev.dbops.operation.Scope;
import io.temporal.activity.ActivityInterface;
import java.time.Duration;
import java.util.List;

/** Replacing pods, and waiting for health. */
@ActivityInterface
public interface MemberActivities {
    /**
     * Waits until it is safe, then evicts those of the pods that still exist. With {@code outage} it asks only that the
     * roles are known. Returns false, having done nothing, where one of them has become the primary.
     */
    boolean evict(Scope scope, List<PodId> pods, boolean outage);

    /** Waits until each pod has a healthy replacement. */
    void awaitReplaced(Scope scope, List<PodId> pods);

    /** Waits until the named members are healthy. */
    void awaitMembers(Scope scope, List<String> members);

    /**
     * Waits until the component is whole and healthy, but for the excused members, and with {@code upToDate} runs its
     * present template. Gives up once no further member has become so for {@code stall}.
     */
    Component awaitHealthy(Scope scope, boolean upToDate, List<String> excused, Duration stall);
}
