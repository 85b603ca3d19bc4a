package dev.dbops.watch;

import dev.dbops.attempt.Faults;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a lasting fault once, and not at each try. */
public final class Complaints {
    private static final Logger LOG = LoggerFactory.getLogger(Complaints.class);

    private final Map<String, String> last = new ConcurrentHashMap<>();

    /** The subject completes a sentence that begins with "Cannot". */
    public void about(String subject, Throwable failure) {
        String cause = Faults.describe(failure);
        if (!cause.equals(last.put(subject, cause))) {
            LOG.warn("Cannot {}, and will keep trying: {}", subject, cause);
        }
    }

    public void forget(String subject) {
        last.remove(subject);
    }
}
