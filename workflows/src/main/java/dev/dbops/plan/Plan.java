package dev.dbops.plan;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Hazard;
import dev.dbops.hazard.Disturbance;
import dev.dbops.hazard.Hazards;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What an operation will do, and what its user should know first.
 *
 * @param hazards none until it has been {@link #checkedForHazards}
 */
public record Plan(List<Step> steps, List<Label> notes, List<Hazard> hazards) {
    public static final Plan EMPTY = of();

    public static Plan of(Step... steps) {
        return new Plan(List.of(steps), List.of(), List.of());
    }

    /** One plan for each item, one after the other. */
    public static <T> Plan forEach(List<T> items, Function<T, Plan> planner) {
        return items.stream().map(planner).reduce(EMPTY, Plan::then);
    }

    public Plan then(Plan next) {
        return new Plan(concat(steps, next.steps), concat(notes, next.notes), concat(hazards, next.hazards));
    }

    public Plan then(Step next) {
        return then(of(next));
    }

    public Plan note(String text, Object... key) {
        return note(List.of(Label.of(text, key)));
    }

    public Plan note(List<Label> more) {
        return new Plan(steps, concat(notes, more), hazards);
    }

    /** Adds a note for each text, all with the same key. */
    public Plan noteEach(List<String> texts, Object... key) {
        return note(texts.stream().map(text -> Label.of(text, key)).toList());
    }

    /** Adds a note that names the step after which nothing is rolled back. */
    public Plan pointOfNoReturn(Step step, String component, String why) {
        return note("point of no return: '" + step.name() + "'. " + why, "point-of-no-return", component);
    }

    public List<String> warnings() {
        return notes.stream().map(Label::text).toList();
    }

    /** Returns the plan with the hazards that it has on this cluster. Each is also added as a note. */
    public Plan checkedForHazards(Cluster cluster, List<String> accepted) {
        List<Hazard> met = Hazards.of(disturbances(cluster), cluster).stream()
                // In 0.1.0 the planners refused, and hazards only warned.
                .filter(hazard -> !hazard.refuses() || SAFE_BY_DEFAULT.applies())
                .map(hazard -> hazard.acceptedIfIn(accepted))
                .toList();
        return new Plan(steps, notes, List.of()).withHazards(met);
    }

    public List<Disturbance> disturbances(Cluster cluster) {
        return steps.stream()
                .flatMap(step -> step.impact(cluster).disturbances().stream())
                .toList();
    }

    public Plan withHazards(List<Hazard> found) {
        List<Label> more = found.stream()
                .map(hazard -> Label.of(hazard.message(), hazard.code()))
                .toList();
        return new Plan(steps, concat(notes, more), concat(hazards, found));
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** Makes a plan from a snapshot, or refuses. It may gather more facts through the context, but changes nothing. */
    @FunctionalInterface
    public interface Planner {
        Plan plan(Cluster cluster, StepContext context);
    }
}
