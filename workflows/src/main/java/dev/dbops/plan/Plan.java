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
 * The steps that an operation will run, and the notes and hazards to show the user first.
 *
 * @param hazards empty until {@link #checkedForHazards} has been called
 */
public record Plan(List<Step> steps, List<Label> notes, List<Hazard> hazards) {
    public static final Plan EMPTY = of();

    public static Plan of(Step... steps) {
        return new Plan(List.of(steps), List.of(), List.of());
    }

    /** Plans each item, and concatenates the resulting plans in order. */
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

    /** Returns this plan with one more note for each text. The key identifies these notes when plans are compared, whatever their wording. */
    public Plan noteEach(List<String> texts, Object... key) {
        return note(texts.stream().map(text -> Label.of(text, key)).toList());
    }

    /** Returns this plan with a note warning that the operation cannot be rolled back after the given step. */
    public Plan pointOfNoReturn(Step step, String component, String why) {
        return note("point of no return: '" + step.name() + "'. " + why, "point-of-no-return", component);
    }

    public List<String> warnings() {
        return notes.stream().map(Label::text).toList();
    }

    /** Returns this plan with the hazards that its steps would cause on the given cluster. Each hazard is also added as a note. */
    public Plan checkedForHazards(Cluster cluster, List<String> accepted) {
        List<Hazard> met = Hazards.of(disturbances(cluster), cluster).stream()
                // Workflows started by dbops 0.1.0 made their own safety checks while planning, so do not refuse them
                // for a hazard here.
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

    /** Builds an operation's plan from the cluster's state, or throws a Refusal. A planner may read more facts, but must change nothing. */
    @FunctionalInterface
    public interface Planner {
        Plan plan(Cluster cluster, StepContext context);
    }
}
