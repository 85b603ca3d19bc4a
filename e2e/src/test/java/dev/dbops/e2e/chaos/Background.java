package dev.dbops.e2e.chaos;

import dev.dbops.e2e.Shell;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs work that mostly waits on a thread of its own. The common pool has too few threads on a small machine. */
final class Background {
    private Background() {}

    static <T> CompletableFuture<T> supply(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    /** Returns the result of the work, during which the look is taken twice a second. */
    static <T> T looking(Runnable look, Supplier<T> work) {
        CompletableFuture<T> result = supply(work);
        while (!result.isDone()) {
            look.run();
            Shell.pause(Duration.ofMillis(500));
        }
        return result.join();
    }
}
