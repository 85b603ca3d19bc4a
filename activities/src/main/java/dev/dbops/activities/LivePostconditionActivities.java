package dev.dbops.activities;

import static java.util.Objects.requireNonNull;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Survey;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Writers;
import dev.dbops.plan.Postcondition;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Managers;
import dev.dbops.postcondition.PostconditionActivities;
import dev.dbops.spi.ManagedCluster;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks at the end of an operation that the cluster is in the requested state, and that nobody has overwritten the change. */
public record LivePostconditionActivities(Clusters clusters) implements PostconditionActivities {
    /** How long to wait before failing on a database that rejects writes. It may need a moment to notice that the cause has been fixed. */
    private static final Duration TIME_TO_CLEAR = Duration.ofSeconds(15);

    @Override
    public @Nullable String findOverwrite(ClusterRef cluster, Postconditions conditions) {
        ManagedCluster found = clusters.find(cluster);
        for (Postcondition condition : conditions.all()) {
            ComponentState state = found.component(condition.component()).read(clusters.kubernetes(), cluster);
            Optional<String> overwrite = overwrite(condition, state);
            if (overwrite.isPresent()) {
                return overwrite.get();
            }
        }
        return null;
    }

    @Override
    public List<String> confirmPostconditions(Scope scope, Postconditions conditions) {
        LiveComponent live = clusters.component(scope);
        return live.await(scope.component() + " to reach the requested state", scope.limit(), snapshot -> {
            conditions.all().forEach(condition -> requireWithinReach(condition, snapshot));
            Component seen = live.survey(snapshot);
            Optional<String> unmet = conditions.all().stream()
                    .flatMap(condition -> condition.unmetBy(seen).stream())
                    .findFirst();
            if (unmet.isPresent()) {
                return Finding.notYet(unmet.get());
            }
            return conditions.all().stream().anyMatch(Postcondition.Serves.class::isInstance)
                    ? takesWrites(scope, requireNonNull(seen.survey()))
                    : Finding.found(List.of());
        });
    }

    static Finding<List<String>> takesWrites(Scope scope, Survey survey) {
        List<Hazard> blocks = survey.hazards(HazardCode.BLOCKS_WRITES);
        Optional<String> problem = survey.writeProblem();
        List<Hazard> unchecked = survey.hazards(HazardCode.UNCHECKED);
        for (Hazard hazard : unchecked) {
            if (hazard.acceptedIfIn(scope.accepted()).refuses()) {
                return Finding.notYet(hazard.explain());
            }
        }
        if (problem.isEmpty()) {
            return Finding.found(unchecked.stream().map(Hazard::message).toList());
        } else if (scope.accepts(HazardCode.BLOCKS_WRITES)) {
            return Finding.found(List.of("as allowed by --accept " + HazardCode.BLOCKS_WRITES.code() + ", "
                    + scope.component() + " takes no writes: " + problem.get()
                    + (blocks.isEmpty() ? "" : "; " + blocks.get(0).remedy())));
        } else if (!blocks.isEmpty() && Heartbeat.spent().compareTo(TIME_TO_CLEAR) > 0) {
            throw new PermanentFailure(blocks.get(0).explain());
        }
        return Finding.notYet(problem.get());
    }

    private static void requireWithinReach(Postcondition condition, LiveComponent.Snapshot snapshot) {
        Optional<String> lost = overwrite(condition, snapshot.state());
        if (condition instanceof Postcondition.IsPrimary
                && snapshot.component().primary().isPresent()) {
            lost = condition.unmetBy(snapshot.component()).map(seen -> seen + "; it moved again after the switchover");
        }
        if (lost.isPresent()) {
            throw new PermanentFailure(lost.get());
        }
    }

    private static Optional<String> overwrite(Postcondition condition, ComponentState state) {
        String writer = condition instanceof Postcondition.Size
                ? Managers.ofReplicas(state.resource())
                : Writers.of(state.resource(), "spec", "template").isPresent()
                        ? Writers.afterDbops(state.resource(), "spec", "template")
                        : Writers.afterDbops(state.resource(), "spec");
        String title = state.workload().title();
        return condition
                .overwrittenIn(state.workload())
                .map(instead -> writer + " has meanwhile given " + title + " " + instead + "; " + condition.remedy());
    }
}
