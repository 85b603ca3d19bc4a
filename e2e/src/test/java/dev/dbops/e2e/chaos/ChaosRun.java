package dev.dbops.e2e.chaos;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Release;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** e2e/run chaos. The seed fixes the choices; the timing is the machine's. */
class ChaosRun {
    @Test
    void noWriteIsLostNoSuccessIsFalseAndNothingIsLeftStuckOrUnhealthy() throws Exception {
        long seed = Long.getLong("e2e.seed", 1);
        boolean release = Boolean.getBoolean("e2e.release");
        String launcher = release ? Release.launcher() : Lab.DBOPS;
        Pattern only = Pattern.compile(System.getProperty("e2e.only", ""));
        new Chaos(
                        launcher,
                        seed,
                        120,
                        Draw.rounds(seed, Integer.getInteger("e2e.operations", 100)).stream()
                                .map(round -> round.only(
                                        turn -> !release || turn.verb().released()))
                                .filter(round -> !round.turns().isEmpty()
                                        && only.matcher(round.title()).find())
                                .toList())
                .run();
    }
}
