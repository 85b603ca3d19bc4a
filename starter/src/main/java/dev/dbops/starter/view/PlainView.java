package dev.dbops.starter.view;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StepStatus;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One plain line for each event, for pipes and logs. */
public final class PlainView implements ProgressView {
    private final PrintWriter out;
    private final Set<String> printedRemarks = new HashSet<>();
    private List<StepStatus> steps = List.of();
    private String headline = "";
    private @Nullable Phase phase;

    public PlainView(PrintWriter out) {
        this.out = out;
    }

    @Override
    public void show(OperationStatus latest) {
        // A printed line cannot be removed, so a failed step's reason is held back until the result, which usually
        // repeats it.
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

    @Override
    public void finish(OperationStatus status) {
        show(status);
        if (status.databaseState() != null) {
            print(status.conclusion());
        }
    }

    private void print(String line) {
        out.println(Text.plain(line));
    }
}
