package dev.dbops.starter.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.failure.Failures;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StepStatus;
import dev.dbops.time.Durations;
import dev.dbops.time.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An operation as text. */
public final class StatusText {
    private StatusText() {}

    public static String plan(OperationStatus status) {
        List<String> lines = new ArrayList<>(List.of("Plan to " + title(status) + ":"));
        for (int index = 0; index < status.steps().size(); index++) {
            lines.add("  " + (index + 1) + ". " + status.steps().get(index).name());
        }
        lines.addAll(remarks(status));
        return join(lines);
    }

    public static String full(OperationStatus status) {
        List<String> lines = new ArrayList<>(List.of(status.id() + ": " + title(status)));
        String submitted = "Submitted at " + Times.format(status.createdAt());
        lines.add(status.phase().ended() ? submitted : submitted + ". " + status.whoAndWhy());
        withoutRepeats(status).steps().forEach(step -> lines.add("  " + step(step)));
        lines.addAll(remarks(status));
        lines.add(headline(status));
        if (status.phase().ended()) {
            lines.add(status.conclusion());
        }
        return join(lines);
    }

    /** For a view beside which the refusal or the failure is printed by itself. */
    public static OperationStatus withoutFailure(OperationStatus status) {
        return status.phase() == Phase.FAILED
                ? withoutRepeats(status).withMessage(status.refused() ? "refused" : "")
                : status;
    }

    /** Takes from each failed step the words that the result or a leftover repeats. */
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
        if (hazard.is(HazardCode.OUTAGE) || hazard.is(HazardCode.REVERTED_BY_OWNER)) {
            return "Note: " + hazard.message(); // these say all there is to say
        }
        return "Hazard " + hazard.code() + (hazard.accepted() ? " (accepted): " : ": ") + hazard.message() + "; "
                + hazard.remedy();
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
        return Stream.of(
                        // A refusal spells out the first hazard of each code.
                        status.hazards().stream()
                                .filter(hazard -> !refusedFor(hazard, status))
                                .map(StatusText::hazard),
                        status.warnings().stream()
                                .filter(warning -> status.hazards().stream()
                                        .noneMatch(hazard -> hazard.message().equals(warning)))
                                .map(warning -> "Note: " + warning),
                        status.approvals().stream()
                                .map(approval -> "Approval " + approval.of() + ": given by " + approval.by() + " at "
                                        + Times.format(approval.at())),
                        status.leftovers().stream().map(leftover -> "Not put back: " + leftover))
                .flatMap(lines -> lines)
                .toList();
    }

    private static boolean refusedFor(Hazard hazard, OperationStatus status) {
        return status.refused()
                && hazard.refuses()
                && status.hazards().stream()
                        .filter(each -> each.code().equals(hazard.code()))
                        .findFirst()
                        .equals(Optional.of(hazard));
    }

    private static String join(List<String> lines) {
        return lines.stream().map(line -> Text.plain(line) + "\n").collect(joining());
    }
}
