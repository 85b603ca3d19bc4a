package dev.dbops.starter.view;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.fleet.FleetPolicy;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.starter.client.FleetStatus;
import dev.dbops.starter.client.FleetStatus.Row;
import dev.dbops.time.Durations;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shows the progress of an operation on many clusters: as a table that is redrawn on a terminal, or otherwise as a line for each change. */
public final class FleetView {
    private static final int MAX_LIVE_ROWS = 15;

    private final PrintWriter out;
    private final boolean terminal;
    private final LiveBlock block;
    private final Map<String, Row> printed = new HashMap<>();
    private String message = "";

    public FleetView(PrintWriter out, boolean terminal) {
        this.out = out;
        this.terminal = terminal;
        this.block = new LiveBlock(out);
    }

    public static String targets(FleetStatus status, FleetPolicy pace) {
        StringBuilder text = new StringBuilder("Plan to " + Text.asVerb(title(status)) + ":\n");
        for (int index = 0; index < status.clusters().size(); index++) {
            text.append("  " + (index + 1) + ". " + status.clusters().get(index).name()
                    + (index < pace.canary() ? " (canary)" : "") + "\n");
        }
        return text
                + (pace.canary() == 0
                        ? ""
                        : "Canaries must be healthy " + Durations.format(pace.soak()) + " after they finish. ")
                + pace.atATime() + " at a time; it stops "
                + (pace.maxFailures() == 0
                        ? "at the first failure"
                        : "after " + (pace.maxFailures() + 1L) + " failures")
                + ".\n";
    }

    public static String report(FleetStatus status) {
        return status.id() + ": " + title(status) + "\n" + table(status.clusters())
                + Text.lines(List.of(headline(status), whoAndWhy(status)));
    }

    private static String whoAndWhy(FleetStatus status) {
        return new Origin(status.requestedBy(), null, null, null)
                .whoAndWhy(status.requesterVerified(), null, status.reason());
    }

    public void show(FleetStatus status) {
        if (terminal) {
            draw(status);
            return;
        }
        for (Row row : status.clusters()) {
            if (row.id() != null && !row.equals(printed.put(row.id(), row))) {
                out.println(Text.plain("  " + row.name() + " (" + row.id() + ") " + row.phase()
                        + (row.message().isEmpty() ? "" : ": " + row.message())));
            }
        }
        if (!status.message().equals(message)) {
            message = status.message();
            out.println(headline(status));
        }
    }

    public void finish(FleetStatus status) {
        block.replaceWith(report(status));
    }

    /** Redraws the table. If there are too many clusters to show, running operations come first and succeeded ones last. */
    private void draw(FleetStatus status) {
        List<Row> rows = new ArrayList<>(status.clusters());
        if (rows.size() > MAX_LIVE_ROWS) {
            rows.sort(Comparator.comparing((Row row) -> !row.underWay())
                    .thenComparing(row -> row.phase() == Phase.SUCCEED));
        }
        String shown = table(rows.subList(0, Math.min(rows.size(), MAX_LIVE_ROWS)))
                + (rows.size() > MAX_LIVE_ROWS ? "and " + (rows.size() - MAX_LIVE_ROWS) + " more\n" : "");
        block.draw((status.id() + ": " + title(status) + "\n" + shown + headline(status))
                .lines()
                .toList());
    }

    private static String table(List<Row> rows) {
        return Text.table("CLUSTER,OPERATION,PHASE,", rows, row -> {
            String phase = row.id() == null ? "-" : row.phase().toString();
            return List.of(row.name(), requireNonNullElse(row.id(), "-"), phase, row.message());
        });
    }

    private static String title(FleetStatus status) {
        int size = status.clusters().size();
        return Text.plain((status.node() != null
                        ? "drain " + status.node()
                        : status.operation().verb() + " " + size + (size == 1 ? " cluster" : " clusters") + " matching "
                                + status.selector())
                + (status.server().isEmpty() ? "" : " on " + status.server()));
    }

    private static String headline(FleetStatus status) {
        return Text.plain(status.phase() + " " + status.progress() + ": " + status.message());
    }
}
