package dev.dbops.postcondition;

import static dev.dbops.temporal.VersionMarker.FEWER_ROUND_TRIPS;
import static java.util.stream.Collectors.groupingBy;

import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.StepContext;
import dev.dbops.postcondition.PostconditionActivities.Postconditions;
import io.temporal.failure.TemporalFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects the results that an operation's steps expect, detects when another tool overwrites them, and verifies them at the end. */
public final class PostconditionChecks {
    private record Key(String component, Class<?> kind) {}

    private final Map<Key, Postcondition> conditions = new LinkedHashMap<>();

    public void clear() {
        conditions.clear();
    }

    /** Adds a postcondition, replacing any of the same type for the component, because scaling expects a new size after each member. */
    public void expect(Postcondition condition) {
        conditions.put(new Key(condition.component(), condition.getClass()), condition);
    }

    /** Fails if someone else has overwritten the pod template that this operation set. The scaling steps check replica counts themselves. */
    public void requireNotOverwritten(StepContext context) {
        String overwrite = findOverwrite(context);
        if (overwrite != null) {
            throw new PermanentFailure(overwrite);
        }
    }

    /** If another tool overwrote the pod template, returns a failure that says so, instead of the step's own failure, which would blame a pod. */
    public RuntimeException explain(RuntimeException failure, StepContext context) {
        if (Failures.isCancellation(failure) || LostPlace.caused(failure)) {
            return failure;
        }
        try {
            String overwrite = findOverwrite(context);
            return overwrite == null ? failure : new PermanentFailure(overwrite);
        } catch (TemporalFailure unseen) {
            return failure;
        }
    }

    public void confirm(StepContext context) {
        Map<String, List<Postcondition>> byComponent = conditions.values().stream()
                .collect(groupingBy(Postcondition::component, LinkedHashMap::new, Collectors.toList()));
        byComponent.forEach((component, wanted) -> {
            Function<PostconditionActivities, List<String>> confirm = activities ->
                    activities.confirmPostconditions(context.scope(component), new Postconditions(wanted));
            List<String> warnings = FEWER_ROUND_TRIPS.applies()
                    ? context.read(PostconditionActivities.class, confirm)
                    : confirm.apply(context.activities(PostconditionActivities.class));
            warnings.forEach(context::warn);
        });
    }

    private @Nullable String findOverwrite(StepContext context) {
        List<Postcondition> templates = conditions.values().stream()
                .filter(each -> each instanceof Postcondition.Runs || each instanceof Postcondition.Revision)
                .toList();
        if (templates.isEmpty()) {
            return null;
        }
        return context.read(
                PostconditionActivities.class,
                activities -> activities.findOverwrite(context.cluster(), new Postconditions(templates)));
    }
}
