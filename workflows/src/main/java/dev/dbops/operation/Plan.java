package dev.dbops.operation;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What an operation will do, and what its user should know first. */
public record Plan(List<Step> steps, List<String> warnings) {
    public static final Plan EMPTY = new Plan(List.of(), List.of());

    public static Plan of(Step... steps) {
        return new Plan(List.of(steps), List.of());
    }

    /** One plan for each item, one after the other. */
    public static <T> Plan forEach(List<T> items, Function<T, Plan> planner) {
        return items.stream().map(planner).reduce(EMPTY, Plan::then);
    }

    public Plan then(Plan next) {
        return new Plan(concat(steps, next.steps), concat(warnings, next.warnings));
    }

    public Plan then(Step next) {
        return then(of(next));
    }

    public Plan warn(String warning) {
        return warn(List.of(warning));
    }

    public Plan warn(List<String> more) {
        return new Plan(steps, concat(warnings, more));
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
