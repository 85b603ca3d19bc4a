package dev.dbops.steps;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Temporal activities that replace pods and wait for members to become healthy. */
@ActivityInterface
public interface MemberActivities {
    /**
     * Waits until eviction is safe, then evicts the pods that still exist. If an {@code outage} is planned, waits only until the members' roles are known. Returns false, without evicting, if one of the pods has become the primary. For a primary with fixed roles, returns false as soon as it is safe to evict.
     */
    @ActivityMethod(name = "Evict")
    boolean evict(Scope scope, List<PodId> pods, boolean outage);

    /** Waits until each pod has a healthy replacement. Returns a warning if a database was killed before it had shut down cleanly, or else null. */
    @ActivityMethod(name = "AwaitReplaced")
    @Nullable
    String awaitReplaced(Scope scope, List<PodId> pods);

    /** Waits until the named members are healthy. */
    @ActivityMethod(name = "AwaitMembers")
    void awaitMembers(Scope scope, List<String> members);

    /**
     * Waits until all members not listed in {@code excused} are healthy and, if {@code upToDate} is true, run the current pod
     * template. Fails if the {@code stall} period passes without another member becoming healthy.
     */
    @ActivityMethod(name = "AwaitHealthy")
    Component awaitHealthy(Scope scope, boolean upToDate, List<String> excused, Duration stall);

    /** Bootstraps a stopped MySQL replication group on the member that has all the transactions, and waits for a primary. */
    @ActivityMethod(name = "BootstrapGroup")
    void bootstrapGroup(Scope scope);
}
