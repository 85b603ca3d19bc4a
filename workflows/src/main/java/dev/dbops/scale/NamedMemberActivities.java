package dev.dbops.scale;

import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** Removes and restores members by name. Each write also changes the replica count, and is idempotent. */
@ActivityInterface
public interface NamedMemberActivities {
    /** Returns the component's member names. Refuses if the workload can remove only its highest ordinal, as with a StatefulSet. */
    @ActivityMethod(name = "ReadRoster")
    @OutsideTheQueue
    MemberNames readRoster(Scope scope);

    /** Waits until the member can safely be taken down, then removes it. Fails if the member is the primary. */
    @ActivityMethod(name = "TakeOffline")
    void takeOffline(Scope scope, String member, int from);

    @ActivityMethod(name = "BringOnline")
    void bringOnline(Scope scope, String member, int from);
}
