package dev.dbops.postcondition;

import static dev.dbops.temporal.VersionMarker.FEWER_ROUND_TRIPS;
import static java.util.stream.Collectors.groupingBy;

import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.StepContext;
import io.temporal.failure.TemporalFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Keeps what the steps have achieved, sees that it still stands before each further step, and makes the final check. */
public final class PostconditionChecks {
    private record Key(String component, Class<?> kind) {}

    private final Map<Key, Postcondition> conditions = new LinkedHashMap<>();

    public void clear() {
        conditions.clear();
    }

    /** Replaces an earlier goal of its kind, as a scale reaches its size one member at a time. */
    public void expect(Postcondition condition) {
        conditions.put(new Key(condition.component(), condition.getClass()), condition);
    }

    /** Stops a rollout whose template someone has changed. Steps that change a count check it themselves. */
    public void requireStanding(StepContext context) {
        findOverwrite(context).ifPresent(overwrite -> {
            throw new PermanentFailure(overwrite);
        });
    }

    /** A step that fails because the template was changed under it would otherwise blame a pod. */
    public RuntimeException explain(RuntimeException failure, StepContext context) {
        if (Failures.isCancellation(failure) || LostPlace.caused(failure)) {
            return failure;
        }
        try {
            return findOverwrite(context)
                    .<RuntimeException>map(PermanentFailure::new)
                    .orElse(failure);
        } catch (TemporalFailure unseen) {
            return failure;
        }
    }

    public void confirm(StepContext context) {
        Map<String, List<Postcondition>> byComponent = conditions.values().stream()
                .collect(groupingBy(Postcondition::component, LinkedHashMap::new, Collectors.toList()));
        byComponent.forEach((component, wanted) -> {
            Function<PostconditionActivities, List<String>> confirm = activities -> activities.confirmPostconditions(
                    context.scope(component), new PostconditionActivities.Postconditions(wanted));
            (FEWER_ROUND_TRIPS.applies()
                            ? context.read(PostconditionActivities.class, confirm)
                            : confirm.apply(context.activities(PostconditionActivities.class)))
                    .forEach(context::warn);
        });
    }

    private Optional<String> findOverwrite(StepContext context) {
        List<Postcondition> templates = conditions.values().stream()
                .filter(condition ->
                        condition instanceof Postcondition.Runs || condition instanceof Postcondition.Revision)
                .toList();
        return templates.isEmpty()
                ? Optional.empty()
                : context.read(
                        PostconditionActivities.class,
                        activities -> Optional.ofNullable(activities.findOverwrite(
                                context.cluster(), new PostconditionActivities.Postconditions(templates))));
    }
}
