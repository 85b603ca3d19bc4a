package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.spi.DataCheck;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The output of archiving.sh on the primary. The Cluster's ContinuousArchiving condition shows neither a backlog nor a hung
 * command.
 *
 * @param timeline as in a WAL file's name; null in a replica cluster
 * @param waiting how many files are ready to be archived
 * @param waitedSeconds how long the oldest of them has been waiting
 * @param firstSegment the earliest segment among them, as in its file's name but without the timeline
 * @param historyWaits whether they include a timeline history file, which is archived first
 * @param failed the waiting file on which the archiver last failed
 */
record Archiving(
        long position,
        @Nullable String timeline,
        long segmentBytes,
        boolean enabled,
        int waiting,
        long waitedSeconds,
        @Nullable String firstSegment,
        boolean historyWaits,
        @Nullable String failed) {
    static final String REMEDY = "fix WAL archiving first; the Cluster's condition ContinuousArchiving shows the error";

    private static final String SCRIPT = PostgresServer.FIND + Scripts.read(Archiving.class, "archiving.sh");
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /** PostgreSQL retries a failed file every minute. */
    private static final long TWO_RETRIES_SECONDS = 150;

    private static final long LONGEST_BACKLOG_SECONDS = 300;

    /** Empty if the primary does not respond, or the Cluster has no WAL archive. */
    static Optional<Archiving> ofPrimary(ComponentState state, Component seen) {
        return seen.primary()
                .filter(primary -> ClusterObject.of(state.resource()).mayArchive())
                .flatMap(primary -> state.pod(primary.name()))
                .flatMap(pod -> ask(state, pod));
    }

    /** Empty if the instance does not respond. */
    static Optional<Archiving> ask(ComponentState state, Pod pod) {
        try {
            PodShell.Result result = Scripts.run(state, pod, ClusterObject.CONTAINER, "archiving", SCRIPT, LIMIT);
            return result.succeeded()
                    ? Optional.of(Payloads.json().readValue(result.output(), Archiving.class))
                    : Optional.empty();
        } catch (JsonProcessingException unexpected) {
            return Optional.empty();
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return Optional.empty();
        }
    }

    /** Closes the current segment now, instead of at archive_timeout. If it fails, the wait is only longer. */
    static void switchSegment(ComponentState state, Pod primary) {
        String script = PostgresServer.FIND + "sql postgres -c 'select pg_switch_wal()'";
        Scripts.run(state, primary, ClusterObject.CONTAINER, "switch-wal", script, LIMIT);
    }

    /** A history file may fail for a while: the operator rejects it until the Cluster's status names the new primary. */
    Optional<String> failure() {
        return Optional.ofNullable(failed)
                .filter(file -> !file.endsWith(".history") || keepsFailing())
                .map(file -> "fails to archive the WAL file " + file);
    }

    boolean keepsFailing() {
        return failed != null && waitedSeconds > TWO_RETRIES_SECONDS;
    }

    /** A failure or a long backlog, as the end of a sentence that begins with the primary's name. */
    Optional<String> problem() {
        if (failure().isPresent() || waitedSeconds <= LONGEST_BACKLOG_SECONDS) {
            return failure();
        }
        String waited = Durations.format(Duration.ofSeconds(waitedSeconds));
        return Optional.of("has " + waiting + " WAL files to archive, the oldest for " + waited);
    }

    /** The same, or that a new primary has not archived anything yet. */
    Optional<String> doubt() {
        return problem()
                .or(() -> historyWaits ? Optional.of("has archived no WAL since it was promoted") : Optional.empty());
    }

    /** Whether the WAL segment that contains this end position is still being written. */
    boolean isWriting(long end) {
        return position / segmentBytes <= segmentOf(end);
    }

    boolean hasArchived(long end) {
        return !isWriting(end) && (firstSegment == null || startOf(firstSegment) / segmentBytes > segmentOf(end));
    }

    /** The LSN at which a segment begins, from the last 16 digits of its file name. */
    long startOf(String segment) {
        return (Long.parseLong(segment.substring(0, 8), 16) << 32)
                + Long.parseLong(segment.substring(8), 16) * segmentBytes;
    }

    private long segmentOf(long end) {
        return (end - 1) / segmentBytes;
    }

    /** Adds to PostgreSQL's data check: WAL archiving must still work if it did before. A new image or primary can break it. */
    record Check(DataCheck postgres) implements DataCheck {
        private static final String ARCHIVING = "archiving";

        @Override
        public List<DataPosition> positions(ComponentState state, Component seen) {
            List<DataPosition> positions = postgres.positions(state, seen);
            Archiving archiving =
                    positions.isEmpty() ? null : ofPrimary(state, seen).orElse(null);
            boolean works = archiving != null
                    && archiving.enabled()
                    && archiving.problem().isEmpty();
            return works ? positions.stream().map(Check::marked).toList() : positions;
        }

        @Override
        public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
            Comparison data = postgres.compare(state, seen, recorded);
            boolean due = data instanceof Intact
                    && recorded.get(0).values().containsKey(ARCHIVING)
                    && ClusterObject.of(state.resource()).mayArchive();
            if (!due) {
                return data;
            }
            return Archiving.ofPrimary(state, seen)
                    .map(Archiving::doubt)
                    .orElse(Optional.of("does not respond"))
                    .<Comparison>map(why -> new Unknown("WAL archiving worked before, and the primary now " + why))
                    .orElse(data);
        }

        private static DataPosition marked(DataPosition position) {
            Map<String, String> values = new TreeMap<>(position.values());
            values.put(ARCHIVING, "true");
            return new DataPosition(position.member(), position.identity(), values);
        }
    }
}
