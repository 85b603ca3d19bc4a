package dev.dbops.copy;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;
import java.util.List;

/** Makes and removes a {@link Copy}. None of these writes to the source, so none needs a place in its queue. */
@ActivityInterface
public interface CopyActivities {
    /** What the copy will be. {@code notes} says how it differs from the source. */
    record Planned(int members, String image, List<String> notes) {}

    /** Where clients reach a copy's primary. {@code manifests} names the ConfigMap that holds its manifests. */
    record Address(String host, int port, String manifests) {}

    /** Refuses if the copy cannot be isolated from the source, if its name is taken, or if Kubernetes would reject it. */
    @ActivityMethod(name = "PlanCopy")
    Planned planCopy(Copy copy);

    /** Repeats the checks of {@link #planCopy}, and creates the objects that do not exist yet. */
    @ActivityMethod(name = "CreateCopy")
    void createCopy(Copy copy);

    /** Waits until the copy is healthy and seen to be isolated. Unless an operator recovered into it, it then has no tables. */
    @ActivityMethod(name = "AwaitCopyServing")
    void awaitCopy(Copy copy, Duration limit);

    /** Waits until the copy is healthy, and makes it permanent: {@link #removeCopy} no longer touches it. */
    @ActivityMethod(name = "KeepCopy")
    Address keepCopy(Copy copy, Duration limit);

    /** Deletes the copy with its PVCs, and waits until all is gone. Returns false, and deletes nothing, if it has been kept. */
    @ActivityMethod(name = "RemoveCopy")
    boolean removeCopy(Copy copy, Duration limit);
}
