package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks that the WAL written during an online backup is archived, since a restore needs it. The operator marks a Backup
 * completed without checking that, and a backup taken on a standby does not even close the last segment.
 */
record BackupWal(ComponentState state) {
    private static final Pattern LSN = Pattern.compile("(\\p{XDigit}{1,8})/(\\p{XDigit}{1,8})");
    private static final Pattern SEGMENT = Pattern.compile("(\\p{XDigit}{8})(\\p{XDigit}{16})");

    /** Refuses a backup that could not be restored. A backlog is not refused: dbops waits for it after the backup. */
    void requireArchiving() {
        Archiving archiving = ask().orElse(null);
        if (archiving == null) {
            throw new Refusal(
                    primaryName()
                            + " does not respond, so dbops cannot tell whether the WAL that a backup needs is archived; try again");
        }
        String refusal = "a backup could not be restored: " + primaryName() + " ";
        if (!archiving.enabled()) {
            throw new Refusal(refusal + "archives no WAL; remove the annotation cnpg.io/skipWalArchiving first");
        } else if (archiving.failure().isPresent()) {
            throw new Refusal(refusal + archiving.failure().get() + "; " + Archiving.REMEDY);
        }
    }

    /** Why the completed Backup with this status cannot be restored yet, if it cannot. */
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
        return Pending.of(backup + " cannot be restored until its last WAL segment is archived, and " + primaryName()
                + " " + archiving.failure().orElse("has yet to do that"));
    }

    /** After a switchover, only the old primary has the last segments of its timeline. It archives them before it becomes Ready. */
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

    /** The backup's end LSN. For a volume snapshot, endWal is only where its checkpoint began. A plugin may report neither field. */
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
