package dev.dbops.steps;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replacing pods, and waiting for health. */
@ActivityInterface
public interface MemberActivities {
    /**
     * Waits until it is safe, then evicts the pods that still exist. With {@code outage} it only requires the roles to be
     * known. Returns false, without evicting, if one of the pods has become the primary.
     */
    @ActivityMethod(name = "Evict")
    boolean evict(Scope scope, List<PodId> pods, boolean outage);

    /** Waits until each pod has a healthy replacement. Returns a warning if a server was killed before it had shut down. */
    @ActivityMethod(name = "AwaitReplaced")
    @Nullable
    String awaitReplaced(Scope scope, List<PodId> pods);

    /** Waits until the named members are healthy. */
    @ActivityMethod(name = "AwaitMembers")
    void awaitMembers(Scope scope, List<String> members);

    /**
     * Waits until all members but the excused exist and are healthy, and with {@code upToDate} run the current template.
     * Gives up if no further member becomes healthy for {@code stall}.
     */
    @ActivityMethod(name = "AwaitHealthy")
    Component awaitHealthy(Scope scope, boolean upToDate, List<String> excused, Duration stall);

    /** Bootstraps a stopped group on the member that has all its transactions, and waits for a primary. */
    @ActivityMethod(name = "BootstrapGroup")
    void bootstrapGroup(Scope scope);
}
