package dev.dbops.activities;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Scope;
import dev.dbops.failure.Failures;
import dev.dbops.hazard.DataSafety;
import dev.dbops.platform.BackupMethods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.spi.ManagedCluster;
import java.util.List;
import java.util.Optional;

/** The checks that run just before members are evicted. */
record EvictionChecks(Clusters clusters, Scope scope, LiveComponent live) {
    /** Returns what to wait for before evicting the members, or empty if that is safe now. A planned {@code outage} needs only known roles. */
    Optional<Pending> whyNot(LiveComponent.Snapshot snapshot, List<Member> members, boolean outage) {
        Component component = snapshot.component();
        List<String> going = members.stream().map(Member::name).toList();
        return Optional.ofNullable(component.workload().pending())
                .map(Pending::new)
                .or(() -> outage
                        ? Disruption.uncertainty(component)
                        : live.engine().whyNotDown(snapshot.state(), component, going))
                .or(() -> DataSafety.beforeEvicting(live.survey(snapshot), going, scope.accepted())
                        .map(hazard -> new Pending(hazard.explain())))
                .or(() -> runningBackup(members));
    }

    /** Reports a running backup that an eviction could break. The workflow checks earlier, but a backup may start since, and rollbacks skip that check. */
    private Optional<Pending> runningBackup(List<Member> going) {
        if (going.stream().noneMatch(Member::replicating)) {
            return Optional.empty();
        }
        try {
            ManagedCluster found = clusters.recentlyFound(scope.cluster());
            return LiveBackupActivities.running(BackupMethods.of(clusters.api(), scope.cluster(), found))
                    .map(backup -> new Pending(
                            "the backup " + backup + " is running" + Failures.NEXT + "try again when it has ended"));
        } catch (RuntimeException fault) {
            if (!Faults.permanent(fault)) {
                throw fault;
            }
            // The workflow's earlier check for backups hit this error too, and was allowed to continue.
            return Optional.empty();
        }
    }
}
