package dev.dbops.activities;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Scope;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.scale.Roster;
import dev.dbops.scale.RosterActivities;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent.NamedMembers;
import java.util.List;

/** Scales by name, where the platform can. */
public record LiveRosterActivities(Clusters clusters) implements RosterActivities {
    @Override
    public Roster readRoster(Scope scope) {
        ManagedCluster cluster = clusters.find(scope.cluster());
        return cluster.component(scope.component())
                .namedMembers()
                .orElseThrow(() -> new Refusal(scope.cluster().name() + " is run by " + cluster.platform()
                        + ", where dbops cannot choose which member leaves; use --replicas"))
                .read();
    }

    @Override
    public void takeOffline(Scope scope, String member, int from) {
        LiveComponent live = clusters.component(scope);
        live.await("it to be safe to remove " + member, scope.limit(), look -> {
            if (!look.state().expected().contains(member)) {
                return Finding.found(true);
            }
            return Finding.unless(LiveWorkloadActivities.whyNotRemove(scope, live, look, from - 1, List.of(member)));
        });
        members(live).takeOffline(member, from);
    }

    @Override
    public void bringOnline(Scope scope, String member, int from) {
        members(clusters.component(scope)).bringOnline(member, from);
    }

    private static NamedMembers members(LiveComponent live) {
        return live.managed()
                .namedMembers()
                .orElseThrow(() -> new PermanentFailure(
                        "the members of " + live.managed().name() + " can no longer be chosen by name"));
    }
}
