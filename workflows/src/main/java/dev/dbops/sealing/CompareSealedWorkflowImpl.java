package dev.dbops.sealing;

import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** One activity. */
public final class CompareSealedWorkflowImpl implements CompareSealedWorkflow {
    @Override
    public boolean run(Texts texts) {
        return Stubs.of(SealingActivities.class, "compare the sealed texts", Duration.ofMinutes(1))
                .sealedAlike(texts);
    }
}
