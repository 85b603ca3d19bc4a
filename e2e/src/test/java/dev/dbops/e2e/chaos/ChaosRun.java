package dev.dbops.e2e.chaos;

import java.util.List;
import org.junit.jupiter.api.Test;

/** e2e/run chaos. The seed fixes the choices; the timing is the machine's. */
class ChaosRun {
    @Test
    void noWriteIsLostNoSuccessIsFalseAndNothingIsLeftStuckOrUnhealthy() throws Exception {
        new Chaos(Long.getLong("e2e.seed", 1), Integer.getInteger("e2e.operations", 200), List.of(Subject.values()))
                .run();
    }
}
