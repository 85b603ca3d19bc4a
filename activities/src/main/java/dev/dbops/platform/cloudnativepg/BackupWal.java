package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An online backup can be restored only with the WAL that was written during it. The operator calls a Backup completed whether or not
 * that has reached the archive, and one that is taken on a standby does not even close the last segment.
 */
record BackupWal(ComponentState state) {
    private static final Pattern LSN = Pattern.compile("(\\p{XDigit}{1,8})/(\\p{XDigit}{1,8})");
    private static final Pattern SEGMENT = Pattern.compile("(\\p{XDigit}{8})(\\p{XDigit}{16})");

    /** Refuses a backup that could not be restored. A backlog is only waited for, afterwards. */
    void requireArchiving() {
        Archiving archiving = ask().orElseThrow(() -> new Refusal(primaryName()
                + " does not answer, so dbops cannot tell whether the WAL that a backup needs is archived; try again"));
        if (!archiving.enabled()) {
            throw new Refusal("a backup could not be restored: " + primaryName()
                    + " archives no WAL; remove the annotation cnpg.io/skipWalArchiving first");
        }
        archiving.failure().ifPresent(why -> {
            throw new Refusal("a backup could not be restored: " + primaryName() + " " + why + "; " + Archiving.REMEDY);
        });
    }

    /** Why the completed Backup with this status cannot be restored yet, if it cannot. */
    Optional<String> missing(String backup, JsonNode status) {
        Optional<Archiving> answer = ask();
        if (answer.isEmpty()) {
            return Optional.of(primaryName() + " does not say whether the WAL of " + backup + " is archived");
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
        return Optional.of(backup + " cannot be restored until its last WAL segment is archived, and " + primaryName()
                + " " + archiving.failure().orElse("has yet to do that"));
    }

    /** Only a former primary has the last segments of its timeline to archive, and it does that before it is Ready again. */
    private Optional<String> formerPrimary(JsonNode status, Archiving archiving) {
        Matcher segment = SEGMENT.matcher(status.path("endWal").asText());
        boolean moved = segment.matches()
                && archiving.timeline() != null
                && !archiving.timeline().equalsIgnoreCase(segment.group(1));
        return state.expected().stream()
                .filter(name -> moved && state.pod(name).filter(Pods::ready).isEmpty())
                .map(name -> "the primary has moved, and " + name + ", which may have WAL to archive, is not Ready")
                .findFirst();
    }

    /** For a snapshot, endWal is only where its checkpoint began. A plugin need not state either. */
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
