package dev.dbops.sealing;

import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** Runs the comparison in an activity, where the private key can be read. */
public final class CompareSealedWorkflowImpl implements CompareSealedWorkflow {
    @Override
    public boolean run(Texts texts) {
        return Stubs.of(SealingActivities.class, "compare the sealed texts", Duration.ofMinutes(1))
                .sealedAlike(texts);
    }
}
