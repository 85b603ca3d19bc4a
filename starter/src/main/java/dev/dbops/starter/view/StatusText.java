package dev.dbops.starter.view;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.failure.Failures;
import dev.dbops.hold.Approval;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StepStatus;
import dev.dbops.time.Durations;
import dev.dbops.time.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats an operation's plan and status as text. */
public final class StatusText {
    private StatusText() {}

    public static String plan(OperationStatus status) {
        List<String> lines = new ArrayList<>(List.of("Plan to " + Text.asVerb(title(status)) + ":"));
        for (int index = 0; index < status.steps().size(); index++) {
            lines.add("  " + (index + 1) + ". " + status.steps().get(index).name());
        }
        lines.addAll(remarks(status));
        return Text.lines(lines);
    }

    public static String full(OperationStatus status) {
        List<String> lines = new ArrayList<>(List.of(status.id() + ": " + title(status)));
        String submitted = "Submitted at " + Times.format(status.createdAt());
        lines.add(status.databaseState() != null ? submitted : submitted + ". " + status.whoAndWhy());
        withoutRepeats(status).steps().forEach(step -> lines.add("  " + step(step)));
        lines.addAll(remarks(status));
        lines.add(headline(status));
        if (status.databaseState() != null) {
            lines.add(status.conclusion());
        }
        return Text.lines(lines);
    }

    /** Removes the failure message from the status, for a command that prints that message separately on standard error. */
    public static OperationStatus withoutFailure(OperationStatus status) {
        return status.phase() == Phase.FAILED
                ? withoutRepeats(status).withMessage(status.refused() ? "refused" : "")
                : status;
    }

    /** Removes a failed step's error if the operation's final message, or its list of changes not rolled back, already contains it. */
    static OperationStatus withoutRepeats(OperationStatus status) {
        return withoutReasons(
                status,
                step -> Stream.concat(Stream.of(status.message()), status.leftovers().stream())
                        .anyMatch(said -> said.contains(Failures.cause(step.message()))));
    }

    static OperationStatus withoutReasons(OperationStatus status, Predicate<StepStatus> failed) {
        return status.withSteps(status.steps().stream()
                .map(step -> step.status() == StepStatus.State.FAILED && failed.test(step)
                        ? new StepStatus(step.name(), step.status(), "", step.startedAt(), step.finishedAt(), null)
                        : step)
                .toList());
    }

    public static String took(@Nullable Instant from, @Nullable Instant to) {
        return from == null ? "" : Durations.format(Duration.between(from, requireNonNullElse(to, Instant.now())));
    }

    public static String hazard(Hazard hazard) {
        if (!hazard.blocking() && (hazard.is(HazardCode.OUTAGE) || hazard.is(HazardCode.REVERTED_BY_OWNER))) {
            return "Note: " + hazard.message(); // these two risks are shown as plain notes, without a code or remedy
        }
        return "Hazard " + hazard.code() + (hazard.accepted() ? " (accepted): " : ": ") + hazard.message() + "; "
                + hazard.remedy();
    }

    /** Returns why an operation failed. A dry run that hazards refuse gives every one of them, since it shows no plan. */
    public static List<String> errors(OperationStatus status) {
        List<String> hazards = status.hazards().stream()
                .filter(Hazard::refuses)
                .map(Hazard::explain)
                .toList();
        return status.dryRun() && hazards.stream().anyMatch(status.message()::startsWith)
                ? hazards
                : List.of(status.message());
    }

    static String title(OperationStatus status) {
        return status.type().verb() + " " + status.namespace() + "/" + status.cluster()
                + (status.server() == null ? "" : " on " + status.server());
    }

    static String headline(OperationStatus status) {
        return status.phase() + " " + status.progress() + (status.message().isEmpty() ? "" : ": " + status.message());
    }

    static String step(StepStatus step) {
        return String.format("%-10s %s", step.status(), step.name())
                + (step.finishedAt() == null ? "" : " (" + took(step.startedAt(), step.finishedAt()) + ")")
                + (step.message().isEmpty() ? "" : ": " + step.message());
    }

    static List<String> remarks(OperationStatus status) {
        List<String> lines = new ArrayList<>();
        Set<String> codes = new HashSet<>();
        for (Hazard hazard : status.hazards()) {
            // If a hazard (a risk found in planning) caused the refusal, the refusal message describes the first of its
            // kind. Do not print that one twice.
            boolean first = codes.add(hazard.code());
            if (!(first && status.refused() && hazard.refuses())) {
                lines.add(hazard(hazard));
            }
        }
        notes(status).forEach(note -> lines.add("Note: " + note));
        for (Approval approval : status.approvals()) {
            lines.add("Approval " + approval.of() + ": given by " + approval.shownBy() + " at "
                    + Times.format(approval.at()));
        }
        status.leftovers().forEach(leftover -> lines.add("Not rolled back: " + leftover));
        return lines;
    }

    /** Returns the operation's warnings, except those that repeat a hazard's message. */
    static List<String> notes(OperationStatus status) {
        List<String> hazards = status.hazards().stream().map(Hazard::message).toList();
        return status.warnings().stream()
                .filter(note -> !hazards.contains(note))
                .toList();
    }
}
