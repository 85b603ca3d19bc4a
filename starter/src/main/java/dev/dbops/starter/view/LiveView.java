package dev.dbops.starter.view;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.StepStatus;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Redraws the steps in place, on a terminal. */
public final class LiveView implements ProgressView {
    private static final int MOST_STEPS = 12;

    private final LiveBlock block;

    public LiveView(PrintWriter out) {
        this.block = new LiveBlock(out);
    }

    @Override
    public void show(OperationStatus status) {
        long reached = status.steps().stream()
                .filter(step -> step.status() != StepStatus.State.PENDING)
                .count();
        List<String> lines = new ArrayList<>(List.of(status.id() + ": " + StatusText.title(status)));
        status.steps().stream()
                .skip(Math.max(
                        0, Math.min(reached - MOST_STEPS / 2, status.steps().size() - MOST_STEPS)))
                .limit(MOST_STEPS)
                .forEach(step -> lines.add("  " + StatusText.step(step)));
        lines.add(StatusText.headline(status));
        block.draw(lines);
    }

    @Override
    public void finish(OperationStatus status) {
        block.replaceWith(StatusText.full(status));
    }
}
