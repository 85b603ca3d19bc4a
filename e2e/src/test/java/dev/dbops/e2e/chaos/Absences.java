package dev.dbops.e2e.chaos;

import dev.dbops.e2e.Shell;
import dev.dbops.e2e.chaos.Attribution.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** When the worker, its Temporal or its way to the API server was gone. dbops then lets evictions through unchecked. */
final class Absences {
    /** How long the worker may take to connect again. */
    private static final Duration RECONNECTING = Duration.ofSeconds(10);

    private final List<Window> windows = new CopyOnWriteArrayList<>();

    synchronized void during(Runnable fault) {
        Instant from = Instant.now();
        windows.add(new Window(from, Instant.MAX));
        fault.run();
        windows.set(windows.size() - 1, new Window(from, Instant.now().plus(RECONNECTING)));
    }

    /** Waits until dbops is back, and puts off the next fault until the work is done. */
    synchronized void between(Runnable work) {
        while (overlap(Instant.now(), Instant.MAX)) {
            Shell.pause(Duration.ofSeconds(1));
        }
        work.run();
    }

    boolean overlap(Instant from, Instant to) {
        return windows.stream()
                .anyMatch(window -> window.from().isBefore(to) && window.to().isAfter(from));
    }
}
