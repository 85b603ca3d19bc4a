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

    /** Requests the size on the PVCs that request less. */
    @ActivityMethod(name = "RequestSize")
    void requestSize(Scope scope, String volume, List<String> claims, String size);

    /** Waits until each PVC's actual capacity has reached the size. */
    @ActivityMethod(name = "AwaitCapacity")
    void awaitCapacity(Scope scope, List<String> claims, String size);

    /**
     * One PVC.
     *
     * @param volume its volume name in the pod template
     * @param obstacle why it cannot grow, if it cannot
     */
    record Claim(
            String name,
            String volume,
            String requested,
            String capacity,
            @Nullable String obstacle) {}
}
