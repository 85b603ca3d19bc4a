package dev.dbops.postcondition;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Scope;
import dev.dbops.plan.Postcondition;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares a cluster with what was asked. */
@ActivityInterface
public interface PostconditionActivities {
    /** Reads only the spec. Returns who overwrote what, or null. */
    @ActivityMethod(name = "FindOverwrite")
    @OutsideTheQueue
    @Nullable
    String findOverwrite(ClusterRef cluster, Postconditions conditions);

    /** Waits until one snapshot meets every postcondition and the database accepts writes. Returns warnings. */
    @ActivityMethod(name = "ConfirmGoals")
    List<String> confirmPostconditions(Scope scope, Postconditions conditions);

    /** A record, since the items of a bare list would lose their type names. */
    record Postconditions(List<Postcondition> all) {}
}
