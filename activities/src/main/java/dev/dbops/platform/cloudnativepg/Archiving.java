package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Component;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The primary's answer to archiving.sh. The Cluster's condition ContinuousArchiving shows neither a backlog nor a command that hangs.
 *
 * @param timeline as in a WAL file's name; null in a replica cluster
 * @param waiting how many files are ready to be archived
 * @param waitedSeconds for how long the oldest of them has been
 * @param firstSegment the earliest segment among them, as in its file's name but without the timeline
 * @param historyWaits whether a promotion's history file, which goes first, is among them
 * @param failed the one among them at which the archiver last failed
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
    static final String REMEDY = "mend WAL archiving first; the Cluster's condition ContinuousArchiving has its error";

    private static final String SCRIPT = PostgresServer.FIND + Scripts.read(Archiving.class, "archiving.sh");
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /** PostgreSQL tries a failed file again every minute. */
    private static final long TWO_RETRIES_SECONDS = 150;

    private static final long LONGEST_BACKLOG_SECONDS = 300;

    /** Empty also where the Cluster has no archive. */
    static Optional<Archiving> ofPrimary(ComponentState state, Component seen) {
        return seen.primary()
                .filter(primary -> ClusterObject.of(state.resource()).mayArchive())
                .flatMap(primary -> state.pod(primary.name()))
                .flatMap(pod -> ask(state, pod));
    }

    /** Empty where the instance does not answer. */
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
        Scripts.run(
                state,
                primary,
                ClusterObject.CONTAINER,
                "switch-wal",
                PostgresServer.FIND + "sql postgres -c 'select pg_switch_wal()'",
                LIMIT);
    }

    /** The operator fails a new primary's history file until the Cluster's status names that primary. */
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
        return failure()
                .or(() -> waitedSeconds > LONGEST_BACKLOG_SECONDS
                        ? Optional.of("has " + waiting + " WAL files to archive, the oldest for "
                                + Durations.format(Duration.ofSeconds(waitedSeconds)))
                        : Optional.empty());
    }

    /** The same, or that a new primary has yet to show that it can archive. */
    Optional<String> doubt() {
        return problem()
                .or(() -> historyWaits ? Optional.of("has archived no WAL since it was promoted") : Optional.empty());
    }

    /** Whether the segment in which WAL up to this position ends is still being written. */
    boolean isWriting(long end) {
        return position / segmentBytes <= segmentOf(end);
    }

    boolean hasArchived(long end) {
        return !isWriting(end) && (firstSegment == null || startOf(firstSegment) / segmentBytes > segmentOf(end));
    }

    /** The position at which a segment begins, from the last 16 digits of its file's name. */
    long startOf(String segment) {
        return (Long.parseLong(segment.substring(0, 8), 16) << 32)
                + Long.parseLong(segment.substring(8), 16) * segmentBytes;
    }

    private long segmentOf(long end) {
        return (end - 1) / segmentBytes;
    }
}
