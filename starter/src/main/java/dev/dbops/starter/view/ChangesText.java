package dev.dbops.starter.view;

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
import java.util.stream.Stream;

/** What an operation has changed, in a few words. */
public final class ChangesText {
    private static final String ARROW = " -> ";

    private ChangesText() {}

    /** One that did not succeed has put back all but its leftovers. */
    public static String of(OperationStatus status) {
        if (status.phase().ended() && status.phase() != Phase.SUCCEED) {
            return String.join("; ", status.leftovers());
        }
        return Stream.of(fields(status), settings(status), steps(status))
                .filter(lines -> !lines.isEmpty())
                .findFirst()
                .map(lines -> String.join("; ", lines))
                .orElse("");
    }

    /** A scale records each member, and only the whole is shown. A primary that moved on the way is beside the point. */
    private static List<String> fields(OperationStatus status) {
        Map<String, List<Change>> byField = new LinkedHashMap<>();
        status.changes().stream()
                .filter(change -> !(change instanceof Change.Primary) || status.type() == OperationType.SWITCHOVER)
                .forEach(change -> byField.computeIfAbsent(
                                change.component() + change.getClass(), key -> new ArrayList<>())
                        .add(change));
        return byField.values().stream()
                .map(changes -> field(changes.get(0), changes.get(changes.size() - 1)))
                .toList();
    }

    private static String field(Change first, Change last) {
        if (first instanceof Change.Replicas from && last instanceof Change.Replicas to) {
            return first.component() + " replicas " + from.from() + ARROW + to.to();
        } else if (first instanceof Change.Primary from && last instanceof Change.Primary to) {
            return "primary " + from.from() + ARROW + to.to();
        } else if (last instanceof Change.Template template) {
            return template.to().describe() + ", was " + template.from().describe();
        }
        return last instanceof Change.Services services
                ? "Services "
                        + Names.list(services.edits().stream()
                                .map(Change.Services.Edit::name)
                                .toList())
                : last.component();
    }

    /** A reconfigure's plan has a note for each setting, with secrets masked. */
    private static List<String> settings(OperationStatus status) {
        return status.warnings().stream()
                .filter(note -> status.type() == OperationType.RECONFIGURE
                        && status.phase() == Phase.SUCCEED
                        && note.contains(ARROW))
                .filter(note -> status.hazards().stream()
                        .noneMatch(hazard -> hazard.message().equals(note)))
                .map(note -> note.replaceFirst(" \\([^(]*\\)$", ""))
                .toList();
    }

    private static List<String> steps(OperationStatus status) {
        return status.steps().stream()
                .filter(step -> step.status() == StepStatus.State.SUCCEED
                        && !step.name().startsWith("see "))
                .map(step -> status.type() == OperationType.BACKUP ? step.message() : step.name())
                .toList();
    }
}
