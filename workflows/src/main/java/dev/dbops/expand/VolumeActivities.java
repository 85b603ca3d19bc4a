package dev.dbops.expand;

import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and expands a component's PVCs. */
@ActivityInterface
public interface VolumeActivities {
    @ActivityMethod(name = "ReadClaims")
    @OutsideTheQueue
    List<Claim> readClaims(Scope scope);

    /** Raises each PVC's storage request to the given size, unless it is already that large. */
    @ActivityMethod(name = "RequestSize")
    void requestSize(Scope scope, String volume, List<String> claims, String size);

    /** Waits until each PVC's actual capacity has reached the size. */
    @ActivityMethod(name = "AwaitCapacity")
    void awaitCapacity(Scope scope, List<String> claims, String size);

    /**
     * One PVC of a member.
     *
     * @param volume the name of the PVC's volume in the pod template
     * @param obstacle the reason that the PVC cannot be expanded, or null if it can
     */
    record Claim(
            String name,
            String volume,
            String requested,
            String capacity,
            @Nullable String obstacle) {}
}
