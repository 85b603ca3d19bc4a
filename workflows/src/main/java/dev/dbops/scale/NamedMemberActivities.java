package dev.dbops.scale;

import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** Removes and restores members by name. Each write also changes the replica count, and is idempotent. */
@ActivityInterface
public interface NamedMemberActivities {
    /** Refuses where the platform removes only the last member. */
    @ActivityMethod(name = "ReadRoster")
    @OutsideTheQueue
    MemberNames readRoster(Scope scope);

    /** Waits until the member can safely go down, then removes it. Fails if it is the primary. */
    @ActivityMethod(name = "TakeOffline")
    void takeOffline(Scope scope, String member, int from);

    @ActivityMethod(name = "BringOnline")
    void bringOnline(Scope scope, String member, int from);
}
