package dev.dbops.starter.view;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Hazard;
import dev.dbops.operation.OperationStatus;
import dev.dbops.starter.client.FleetPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The plans of a fleet run as text. It stays short for any number of clusters, and still shows every kind of hazard. */
public final class FleetPlanText {
    private static final int MOST_NAMES = 3;

    private FleetPlanText() {}

    public static String of(FleetPlan fleet) {
        List<OperationStatus> planned = fleet.planned();
        List<OperationStatus> shown = fleet.shownPlans();
        List<String> blocks =
                new ArrayList<>(shown.stream().map(StatusText::plan).toList());
        if (shown.size() < planned.size()) {
            blocks.add(lines(Stream.concat(
                    Stream.of((planned.size() - shown.size())
                            + " more plans are not shown; --dry-run -o json has them all."),
                    hazardCounts(planned))));
        }
        List<OperationStatus> failures = fleet.failures();
        int unshown = failures.size() - fleet.shownFailures().size();
        if (!failures.isEmpty()) {
            blocks.add(lines(Stream.concat(
                    fleet.shownFailures().stream()
                            .map(plan -> (plan.refused() ? "Refused " : "Could not plan ") + name(plan) + ": "
                                    + plan.message()),
                    unshown > 0
                            ? Stream.of("and " + unshown + " more; --dry-run -o json has them all.")
                            : Stream.empty())));
        }
        return String.join("\n", blocks);
    }

    private static Stream<String> hazardCounts(List<OperationStatus> planned) {
        Map<String, List<String>> clusters = new TreeMap<>();
        planned.forEach(plan -> codes(plan)
                .forEach(code -> clusters.computeIfAbsent(code, first -> new ArrayList<>())
                        .add(name(plan))));
        return clusters.entrySet().stream().map(each -> "Hazard " + each.getKey() + ": " + some(each.getValue()));
    }

    private static List<String> codes(OperationStatus plan) {
        return plan.hazards().stream().map(Hazard::code).distinct().toList();
    }

    private static String some(List<String> names) {
        return names.stream().limit(MOST_NAMES).collect(joining(", "))
                + (names.size() > MOST_NAMES ? " and " + (names.size() - MOST_NAMES) + " more" : "");
    }

    private static String name(OperationStatus plan) {
        return plan.namespace() + "/" + plan.cluster();
    }

    private static String lines(Stream<String> lines) {
        return lines.map(line -> Text.plain(line) + "\n").collect(joining());
    }
}
