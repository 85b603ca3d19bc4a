package dev.dbops.managementcenter.kubernetes;

import dev.dbops.managementcenter.CenterRef;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns a burst of changes to a resource into one signal, and retries it while Temporal is unreachable. */
final class Wakeups implements Consumer<CenterRef> {
    private static final Logger LOG = LoggerFactory.getLogger(Wakeups.class);
    private static final Duration BURST = Duration.ofMillis(300);
    private static final Duration RETRY = Duration.ofSeconds(5);

    private final Consumer<CenterRef> signal;
    private final ScheduledExecutorService sender;
    private final Set<CenterRef> due = ConcurrentHashMap.newKeySet();

    Wakeups(Consumer<CenterRef> signal, ScheduledExecutorService sender) {
        this.signal = signal;
        this.sender = sender;
    }

    @Override
    public void accept(CenterRef center) {
        sendAfter(BURST, center);
    }

    private void sendAfter(Duration delay, CenterRef center) {
        if (!sender.isShutdown() && due.add(center)) {
            var unused = sender.schedule(() -> send(center), delay.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void send(CenterRef center) {
        // Removed first, so that a change during the call gets a signal of its own.
        due.remove(center);
        try {
            signal.accept(center);
        } catch (RuntimeException e) {
            LOG.warn(
                    "Cannot wake the workflow of {}, and will try again: {}",
                    center,
                    String.valueOf(e.getCause() == null ? e : e.getCause()));
            sendAfter(RETRY, center);
        }
    }
}
