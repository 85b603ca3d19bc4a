package dev.dbops.starter.view;

import com.google.common.collect.Lists;
import dev.dbops.cluster.Names;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StepStatus;
import dev.dbops.undo.Change;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Summarises what an operation changed, for the CHANGED column of {@code dbops list}. */
public final class ChangesText {
    private static final String ARROW = " -> ";

    private ChangesText() {}

    /** Returns a summary of the changes. For a failed or cancelled operation, it lists only what was not rolled back. */
    public static String of(OperationStatus status) {
        if (status.phase().ended() && status.phase() != Phase.SUCCEED) {
            return String.join("; ", status.leftovers());
        }
        List<String> lines = fields(status);
        if (lines.isEmpty() && status.type() == OperationType.RECONFIGURE && status.phase() == Phase.SUCCEED) {
            lines = settings(status);
        }
        return String.join("; ", lines.isEmpty() ? steps(status) : lines);
    }

    /** Describes each changed field once, from its first value to its last. A change of primary is listed only for a switchover. */
    private static List<String> fields(OperationStatus status) {
        Map<String, List<Change>> byField = new LinkedHashMap<>();
        for (Change change : status.changes()) {
            if (!(change instanceof Change.Primary) || status.type() == OperationType.SWITCHOVER) {
                byField.computeIfAbsent(change.component() + change.getClass(), key -> new ArrayList<>())
                        .add(change);
            }
        }
        return byField.values().stream()
                .map(changes -> field(changes.get(0), changes.get(changes.size() - 1)))
                .toList();
    }

    private static String field(Change first, Change last) {
        if (first instanceof Change.Replicas from && last instanceof Change.Replicas to) {
            return first.component() + " replicas " + from.from() + ARROW + to.to();
        } else if (first instanceof Change.Primary from && last instanceof Change.Primary to) {
            return "primary " + from.from() + ARROW + to.to();
        } else if (last instanceof Change.Clients clients) {
            return "clients " + clients.from() + ARROW + clients.to();
        } else if (last instanceof Change.Template template) {
            return template.to().describe() + ", was " + template.from().describe();
        } else if (last instanceof Change.Services services) {
            return "Services " + Names.list(Lists.transform(services.edits(), Change.Services.Edit::name));
        }
        return last.component();
    }

    /** Returns a reconfigure's changed settings, such as "work_mem: 4MB -> 16MB", from its plan's notes. Secret values there are already masked. */
    private static List<String> settings(OperationStatus status) {
        return StatusText.notes(status).stream()
                .filter(note -> note.contains(ARROW))
                .map(note -> note.replaceFirst(" \\([^(]*\\)$", ""))
                .toList();
    }

    private static List<String> steps(OperationStatus status) {
        return status.steps().stream()
                .filter(step -> step.status() == StepStatus.State.SUCCEED
                        && !step.name().matches("(see|check|verify|wait until) .*"))
                .map(step -> status.type() == OperationType.BACKUP ? step.message() : step.name())
                .toList();
    }
}
