package dev.dbops.sealing;

import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** Compares two requests' encrypted values in an activity, because only an activity can read the private key from Kubernetes. */
public final class CompareSealedWorkflowImpl implements CompareSealedWorkflow {
    @Override
    public boolean run(Texts texts) {
        return Stubs.of(SealingActivities.class, "compare the sealed texts", Duration.ofMinutes(1))
                .sealedAlike(texts);
    }
}
