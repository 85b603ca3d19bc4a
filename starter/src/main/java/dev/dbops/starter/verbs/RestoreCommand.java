package dev.dbops.starter.verbs;

import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.restore.RestoreRequest;
import dev.dbops.starter.command.OperationCommand;
import dev.dbops.starter.kubernetes.RestoredManifests;
import dev.dbops.time.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Makes a new, isolated cluster like this one, and loads a backup into it.",
        footer = {
            "",
            "Examples:",
            "  kubectl annotate statefulset pg dbops.dev/restore=cronjob/pg-restore",
            "  dbops restore pg --to pg-restored",
            "  dbops restore pg --to pg-before-drop --time '2030-01-05 14:02 Europe/Berlin'"
        })
public final class RestoreCommand extends OperationCommand {
    @Option(
            names = "--to",
            paramLabel = "NEW",
            required = true,
            description = "The name of the new cluster, in the same namespace.")
    private String to = "";

    @Option(names = "--backup", paramLabel = "NAME", description = "The backup to load (default: the newest).")
    private @Nullable String backup;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "On CloudNativePG, recovers to this point in time. Give its date.")
    private @Nullable String time;

    @Override
    protected OperationRequest request(Target target, Options options) {
        return new RestoreRequest(target, options, to, backup, time == null ? null : pastTime(time));
    }

    @Override
    protected String epilogue(OperationStatus status) {
        return RestoredManifests.text(status);
    }

    /** A time of day alone would mean its next occurrence. */
    private static Instant pastTime(String text) {
        if (!text.strip().matches("\\d{4}-.*")) {
            throw new Refusal(
                    "--time needs a date; write it like 2030-01-05T14:02:00Z or '2030-01-05 14:02 Europe/Berlin'");
        }
        // PostgreSQL prints an offset of whole hours without its minutes.
        return Times.parse(
                text.strip().replaceFirst("(:[\\d.]+[+-]\\d\\d)$", "$1:00"), ZonedDateTime.now(ZoneId.systemDefault()));
    }
}
