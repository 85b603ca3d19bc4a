package dev.dbops.starter.view;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Hazard;
import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.client.FleetPlan;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Formats the plans of an operation on many clusters. The text stays short however many there are, but still shows every hazard code. */
public final class FleetPlanText {
    private static final int MAX_NAMES = 3;

    private FleetPlanText() {}

    public static String of(FleetPlan fleet) {
        List<OperationStatus> planned = fleet.planned();
        List<OperationStatus> shown = fleet.shownPlans();
        List<String> blocks =
                new ArrayList<>(shown.stream().map(StatusText::plan).toList());
        if (shown.size() < planned.size()) {
            String hidden =
                    (planned.size() - shown.size()) + " more plans are not shown; --dry-run -o json has them all.\n";
            blocks.add(hidden + Text.lines(hazardCounts(planned)));
        }
        List<String> failures = new ArrayList<>();
        for (OperationStatus plan : fleet.shownFailures()) {
            failures.add((plan.refused() ? "Refused " : "Could not plan ") + name(plan) + ": " + plan.message());
        }
        if (fleet.failures().size() > failures.size()) {
            failures.add(
                    "and " + (fleet.failures().size() - failures.size()) + " more; --dry-run -o json has them all.");
        }
        if (!failures.isEmpty()) {
            blocks.add(Text.lines(failures));
        }
        return String.join("\n", blocks);
    }

    private static List<String> hazardCounts(List<OperationStatus> planned) {
        Map<String, Set<String>> clusters = new TreeMap<>();
        for (OperationStatus plan : planned) {
            for (Hazard hazard : plan.hazards()) {
                clusters.computeIfAbsent(hazard.code(), code -> new LinkedHashSet<>())
                        .add(name(plan));
            }
        }
        return clusters.entrySet().stream()
                .map(each -> "Hazard " + each.getKey() + ": " + some(each.getValue()))
                .toList();
    }

    private static String some(Set<String> names) {
        return names.stream().limit(MAX_NAMES).collect(joining(", "))
                + (names.size() > MAX_NAMES ? " and " + (names.size() - MAX_NAMES) + " more" : "");
    }

    private static String name(OperationStatus plan) {
        return plan.namespace() + "/" + plan.cluster();
    }
}
