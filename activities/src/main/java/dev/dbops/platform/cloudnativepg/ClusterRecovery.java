package dev.dbops.platform.cloudnativepg;

import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.copy.Copy;
import dev.dbops.engine.Probes;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.failure.Refusal;
import dev.dbops.isolation.CopyManifests;
import dev.dbops.isolation.Namespace;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Document;
import dev.dbops.platform.OperatorBackup;
import dev.dbops.spi.OperatorRecovery;
import dev.dbops.time.Times;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds the Backups and the archived WAL from which CloudNativePG recovers a new Cluster. */
record ClusterRecovery(ClusterApi api, ClusterObject found) implements OperatorRecovery {
    CopyManifests copy(Copy copy, Namespace namespace) {
        List<PersistentVolumeClaim> left = Lookup.list(
                api.api().persistentVolumeClaims(),
                copy.namespace(),
                "cnpg.io/cluster=" + copy.name() + "," + Copy.LABEL + "!=" + copy.id());
        if (!left.isEmpty()) {
            throw new Refusal("an earlier Cluster " + copy.name() + " left the PVCs " + Names.list(Pods.names(left))
                    + ", which the operator would adopt; choose another name with --to");
        }
        Instant time = copy.recovery() == null ? null : copy.recovery().time();
        String first = found.status().path("firstRecoverabilityPoint").asText();
        if (time != null && !first.isEmpty() && time.isBefore(Instant.parse(first))) {
            throw new Refusal("--time " + Times.format(time) + " is before the end of the oldest backup of "
                    + found.title() + ", " + first);
        }
        String backup = copy.recovery() == null ? null : copy.recovery().backup();
        return new ClusterCopy(found, copy, namespace).manifests(backup == null ? null : completed(backup));
    }

    @Override
    public Instant takenAt(String backup) {
        Document completed = completed(backup);
        return OperatorBackup.completedAt(completed)
                .orElseGet(
                        () -> Instant.parse(completed.resource().getMetadata().getCreationTimestamp()));
    }

    @Override
    public Optional<Pending> archivedUpTo(Instant time) {
        ComponentState state = api.state();
        String query = PostgresServer.FIND
                + "sql postgres -c \"select 'behind' from pg_stat_archiver where last_archived_time <= '" + time
                + "'\"";
        return state.pod(found.primary())
                .filter(pod -> Pods.running(pod, ClusterObject.CONTAINER))
                .flatMap(pod -> Probes.ifResponds(() -> Scripts.run(
                                state, pod, ClusterObject.CONTAINER, "archived", query, Duration.ofSeconds(15))
                        .output()))
                .filter(output -> output.contains("behind"))
                .map(behind -> new Pending(found.name() + " has archived no WAL since " + Times.format(time)
                        + "; it does so within its archive_timeout"));
    }

    private Document completed(String name) {
        List<Document> completed = api.list("Backup").stream()
                .filter(backup -> backup.text("/status/phase").equals("completed"))
                .toList();
        return completed.stream()
                .filter(backup -> backup.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal(found.title()
                        + " has no completed Backup " + name + "; its newest are "
                        + Names.list(completed.stream()
                                .sorted(Comparator.comparing((Document backup) ->
                                                backup.resource().getMetadata().getCreationTimestamp())
                                        .reversed())
                                .limit(5)
                                .map(Document::name)
                                .toList())));
    }
}
