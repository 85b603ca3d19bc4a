package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DataCheck;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The primary's WAL archiving state, from archiving.sh. CloudNativePG's ContinuousArchiving condition shows neither a backlog nor a hung command.
 *
 * @param timeline as in a WAL file's name; null in a replica cluster
 * @param waiting how many files are ready to be archived
 * @param waitedSeconds how long the oldest unarchived file has been waiting
 * @param firstSegment the earliest unarchived segment, as in its file's name but without the timeline
 * @param historyWaits whether the unarchived files include a timeline history file, which is archived first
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

    /** How long to allow for two more attempts to archive a WAL file. PostgreSQL retries a failed file every minute. */
    private static final long TWO_RETRIES_SECONDS = 150;

    private static final long LONGEST_BACKLOG_SECONDS = 300;

    /** Reads the primary's WAL archiving state. Returns empty if the primary does not respond, or the Cluster has no WAL archive. */
    static Optional<Archiving> ofPrimary(ComponentState state, Component seen) {
        return seen.primary()
                .filter(primary -> ClusterObject.of(state.resource()).mayArchive())
                .flatMap(primary -> state.pod(primary.name()))
                .flatMap(pod -> ask(state, pod));
    }

    /** Reads the WAL archiving state of PostgreSQL in the pod, or returns empty if it does not respond. */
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

    /** Closes the current WAL segment so that it is archived now. A failure is ignored, since archive_timeout closes the segment later anyway. */
    static void switchSegment(ComponentState state, Pod primary) {
        String script = PostgresServer.FIND + "sql postgres -c 'select pg_switch_wal()'";
        Scripts.run(state, primary, ClusterObject.CONTAINER, "switch-wal", script, LIMIT);
    }

    /** Describes a WAL archiving failure, if any. A .history file may fail briefly, as CloudNativePG rejects it until it has seen the new primary. */
    Optional<String> failure() {
        return Optional.ofNullable(failed)
                .filter(file -> !file.endsWith(".history") || keepsFailing())
                .map(file -> "fails to archive the WAL file " + file);
    }

    boolean keepsFailing() {
        return failed != null && waitedSeconds > TWO_RETRIES_SECONDS;
    }

    /** Describes an archiving failure or long backlog, such as "fails to archive the WAL file X", or returns empty if there is neither. */
    Optional<String> problem() {
        if (failure().isPresent() || waitedSeconds <= LONGEST_BACKLOG_SECONDS) {
            return failure();
        }
        String waited = Durations.format(Duration.ofSeconds(waitedSeconds));
        return Optional.of("has " + waiting + " WAL files to archive, the oldest for " + waited);
    }

    /** Describes an archiving failure, a long backlog, or a new primary that has archived no WAL yet. Returns empty if archiving works. */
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

    /** Returns the LSN at which a WAL segment begins, given the last 16 hex digits of its file name. */
    long startOf(String segment) {
        return (Long.parseLong(segment.substring(0, 8), 16) << 32)
                + Long.parseLong(segment.substring(8), 16) * segmentBytes;
    }

    private long segmentOf(long end) {
        return (end - 1) / segmentBytes;
    }

    /** Extends the check that PostgreSQL's data survived an operation: WAL archiving must also still work, as a new image or primary can break it. */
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

    /**
     * Checks that the WAL written during an online backup is archived, since a restore needs it. CloudNativePG marks a Backup completed without
     * checking that, and a backup taken on a standby does not even close the last segment.
     */
    record BackupWal(ComponentState state) {
        private static final Pattern LSN = Pattern.compile("(\\p{XDigit}{1,8})/(\\p{XDigit}{1,8})");
        private static final Pattern SEGMENT = Pattern.compile("(\\p{XDigit}{8})(\\p{XDigit}{16})");

        /** Refuses the backup if WAL archiving is off or failing, as it could not be restored. A backlog is allowed, and waited for after the backup. */
        void requireArchiving() {
            Archiving archiving = ask().orElse(null);
            if (archiving == null) {
                throw new Refusal(
                        primaryName()
                                + " does not respond, so dbops cannot tell whether the WAL that a backup needs is archived; try again");
            }
            String refusal = "a backup could not be restored: " + primaryName() + " ";
            if (!archiving.enabled()) {
                throw new Refusal(refusal
                        + "archives no WAL; remove the annotation cnpg.io/skipWalArchiving from the Cluster first");
            } else if (archiving.failure().isPresent()) {
                throw new Refusal(refusal + archiving.failure().get() + "; " + Archiving.REMEDY);
            }
        }

        /** Returns the reason that a completed Backup cannot be restored yet, or empty once all the WAL that it needs is archived. */
        Optional<Pending> missing(String backup, JsonNode status) {
            Optional<Archiving> answer = ask();
            if (answer.isEmpty()) {
                return Pending.of(primaryName() + " does not respond, so the WAL of " + backup + " was not checked");
            }
            Archiving archiving = answer.get();
            Optional<Long> end = end(status, archiving);
            if (end.map(archiving::hasArchived).orElse(archiving.failed() == null)) {
                return formerPrimary(status, archiving);
            } else if (archiving.keepsFailing()) {
                throw new PermanentFailure(backup + " completed but cannot be restored: " + primaryName() + " "
                        + archiving.failure().orElseThrow() + "; " + Archiving.REMEDY);
            } else if (archiving.timeline() != null
                    && end.filter(archiving::isWriting).isPresent()) {
                primary().ifPresent(pod -> Archiving.switchSegment(state, pod));
            }
            return Pending.of(backup + " cannot be restored until its last WAL segment is archived, and "
                    + primaryName() + " " + archiving.failure().orElse("has not archived that segment yet"));
        }

        /** If the primary has moved since the backup, reports any unready instance: the old primary archives its last WAL before it becomes Ready. */
        private Optional<Pending> formerPrimary(JsonNode status, Archiving archiving) {
            Matcher segment = SEGMENT.matcher(status.path("endWal").asText());
            boolean moved = segment.matches()
                    && archiving.timeline() != null
                    && !archiving.timeline().equalsIgnoreCase(segment.group(1));
            return state.expected().stream()
                    .filter(name -> moved && state.pod(name).filter(Pods::ready).isEmpty())
                    .map(name -> new Pending(
                            "the primary has moved, and " + name + ", which may have WAL to archive, is not Ready"))
                    .findFirst();
        }

        /** Returns the backup's end LSN, or empty if a plugin reports none. Prefers endLSN: a volume snapshot's endWal is only its checkpoint's start. */
        private static Optional<Long> end(JsonNode status, Archiving archiving) {
            Matcher lsn = LSN.matcher(status.path("endLSN").asText());
            Matcher segment = SEGMENT.matcher(status.path("endWal").asText());
            if (lsn.matches()) {
                return Optional.of((Long.parseLong(lsn.group(1), 16) << 32) + Long.parseLong(lsn.group(2), 16));
            }
            return segment.matches() ? Optional.of(archiving.startOf(segment.group(2)) + 1) : Optional.empty();
        }

        private Optional<Archiving> ask() {
            return primary().flatMap(pod -> Archiving.ask(state, pod));
        }

        private Optional<Pod> primary() {
            return state.pod(primaryName());
        }

        private String primaryName() {
            return ClusterObject.of(state.resource()).primary();
        }
    }
}
