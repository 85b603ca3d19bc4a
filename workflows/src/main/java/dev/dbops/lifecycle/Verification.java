package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.FEWER_ROUND_TRIPS;
import static java.util.stream.Collectors.groupingBy;

import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.failure.PermanentFailure;
import io.temporal.failure.TemporalFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Keeps what the steps have achieved, sees that it still stands before each further step, and makes the final check. */
final class Verification {
    private record Key(String component, Class<?> kind) {}

    private final Map<Key, Goal> goals = new LinkedHashMap<>();

    void clear() {
        goals.clear();
    }

    /** Replaces an earlier goal of its kind, as a scale reaches its size one member at a time. */
    void expect(Goal goal) {
        goals.put(new Key(goal.component(), goal.getClass()), goal);
    }

    /** Stops a rollout whose template someone has changed. Steps that change a count check it themselves. */
    void requireStanding(Run run) {
        findOverwrite(run).ifPresent(overwrite -> {
            throw new PermanentFailure(overwrite);
        });
    }

    /** A step that fails because the template was changed under it would otherwise blame a pod. */
    RuntimeException explain(RuntimeException failure, Run run) {
        if (Failures.isCancellation(failure)
                || LostPlace.caused(failure)
                || run.execution().data.loss().isPresent()) {
            return failure;
        }
        try {
            return findOverwrite(run)
                    .<RuntimeException>map(PermanentFailure::new)
                    .orElse(failure);
        } catch (TemporalFailure unseen) {
            return failure;
        }
    }

    void confirm(Run run) {
        Map<String, List<Goal>> byComponent =
                goals.values().stream().collect(groupingBy(Goal::component, LinkedHashMap::new, Collectors.toList()));
        byComponent.forEach((component, wanted) -> {
            Function<GoalActivities, List<String>> confirm =
                    activities -> activities.confirmGoals(run.scope(component), new GoalActivities.Goals(wanted));
            (FEWER_ROUND_TRIPS.applies()
                            ? run.look(GoalActivities.class, confirm)
                            : confirm.apply(run.activities(GoalActivities.class)))
                    .forEach(run::warn);
        });
    }

    private Optional<String> findOverwrite(Run run) {
        List<Goal> templates = goals.values().stream()
                .filter(goal -> goal instanceof Goal.Runs || goal instanceof Goal.Revision)
                .toList();
        return templates.isEmpty()
                ? Optional.empty()
                : run.look(
                        GoalActivities.class,
                        activities -> Optional.ofNullable(
                                activities.findOverwrite(run.cluster(), new GoalActivities.Goals(templates))));
    }
}
