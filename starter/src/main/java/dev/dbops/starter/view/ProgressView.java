package dev.dbops.starter.view;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StepStatus;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows an operation's progress: redrawn in place on a terminal, and one line for each event in a pipe or a log. */
public final class ProgressView {
    private static final int MAX_LIVE_STEPS = 12;

    private final PrintWriter out;
    private final boolean terminal;
    private final LiveBlock block;
    private final Set<String> printedRemarks = new HashSet<>();
    private List<StepStatus> steps = List.of();
    private String headline = "";
    private @Nullable Phase phase;

    public ProgressView(PrintWriter out, boolean terminal) {
        this.out = out;
        this.terminal = terminal;
        this.block = new LiveBlock(out);
    }

    public void show(OperationStatus status) {
        if (terminal) {
            draw(status);
        } else {
            printChanges(status);
        }
    }

    public void finish(OperationStatus status) {
        if (terminal) {
            block.replaceWith(StatusText.full(status));
            return;
        }
        printChanges(status);
        if (status.databaseState() != null) {
            print(status.conclusion());
        }
    }

    private void draw(OperationStatus status) {
        List<StepStatus> all = status.steps();
        long reached = all.stream()
                .filter(step -> step.status() != StepStatus.State.PENDING)
                .count();
        long first = Math.max(0, Math.min(reached - MAX_LIVE_STEPS / 2, all.size() - MAX_LIVE_STEPS));
        List<String> lines = new ArrayList<>(List.of(status.id() + ": " + StatusText.title(status)));
        all.stream().skip(first).limit(MAX_LIVE_STEPS).forEach(step -> lines.add("  " + StatusText.step(step)));
        lines.add(StatusText.headline(status));
        block.draw(lines);
    }

    private void printChanges(OperationStatus latest) {
        // Omit a failed step's error until the operation ends, because the final message usually repeats it.
        OperationStatus status = latest.phase().ended()
                ? StatusText.withoutRepeats(latest)
                : StatusText.withoutReasons(latest, step -> true);
        if (phase == null) {
            print(status.id() + ": " + StatusText.title(status));
        }
        for (int index = 0; index < status.steps().size(); index++) {
            StepStatus step = status.steps().get(index);
            if (step.status() != StepStatus.State.PENDING
                    && (index >= steps.size() || !step.equals(steps.get(index)))) {
                print("  " + StatusText.step(step));
            }
        }
        steps = status.steps();
        StatusText.remarks(status).stream().filter(printedRemarks::add).forEach(this::print);
        boolean justAStepsName = steps.stream().anyMatch(step -> step.name().equals(status.message()));
        if (!StatusText.headline(status).equals(headline) && (status.phase() != phase || !justAStepsName)) {
            headline = StatusText.headline(status);
            print(headline);
        }
        phase = status.phase();
    }

    private void print(String line) {
        out.println(Text.plain(line));
    }
}
