package dev.dbops.postcondition;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Scope;
import dev.dbops.plan.Postcondition;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Verifies that a cluster has reached the state that an operation requested. */
@ActivityInterface
public interface PostconditionActivities {
    /** Returns a message that says who overwrote the operation's change to the workload's spec, or null if nobody did. */
    @ActivityMethod(name = "FindOverwrite")
    @OutsideTheQueue
    @Nullable
    String findOverwrite(ClusterRef cluster, Postconditions conditions);

    /** Waits until all postconditions hold at the same time and the database accepts writes. Returns any warnings for the user. */
    @ActivityMethod(name = "ConfirmGoals")
    List<String> confirmPostconditions(Scope scope, Postconditions conditions);

    /** Wraps the list in a record, because Jackson would serialize the items of a bare list without their type names. */
    record Postconditions(List<Postcondition> all) {}
}
