package dev.dbops.reconfigure;

import dev.dbops.failure.Refusal;
import dev.dbops.identity.Permission;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A request to change database settings. Either all of the changes take effect, or none do.
 *
 * @param policy how to apply the settings, or null to let dbops choose based on which settings change
 * @param restore instead of {@code files}, the id of an earlier Reconfigure to undo. The files that it saved are restored byte
 *     for byte. Refused if the files or settings have changed since.
 */
public record ReconfigureRequest(
        Target target,
        Options options,
        List<FileChange> files,
        @Nullable Policy policy,
        @Nullable String restore) implements OperationRequest {
    public static final int MAX_PARAMETERS = 1000;
    public static final int MAX_BYTES = 256 * 1024;

    public ReconfigureRequest {
        Target.require(target);
        options = Options.orDefault(options);
        files = files == null
                ? List.of()
                : files.stream().filter(Objects::nonNull).toList();
        if (restore != null && !files.isEmpty()) {
            throw new Refusal(
                    "a reconfigure request may set either the 'restore' field or the 'files' field, not both");
        }
        if (restore == null
                && (files.isEmpty()
                        || files.stream().anyMatch(file -> file.keys().isEmpty() && file.content() == null))) {
            throw new Refusal("say what to change, with --set, --unset, --set-from-secret or --from-file");
        }
        if (files.stream().mapToInt(file -> Math.max(1, file.keys().size())).sum() > MAX_PARAMETERS) {
            throw new Refusal(
                    "a reconfigure request may change at most 1,000 parameters; split it into several requests");
        }
        if (files.stream().mapToLong(FileChange::bytes).sum() > MAX_BYTES) {
            throw new Refusal(
                    "a reconfigure request may contain at most 256 KiB of settings and file content; split it into several requests");
        }
    }

    public static ReconfigureRequest of(Target target, FileChange... files) {
        return new ReconfigureRequest(target, Options.DEFAULT, List.of(files), null, null);
    }

    public static ReconfigureRequest restoring(Target target, Options options, String operationId) {
        return new ReconfigureRequest(target, options, List.of(), null, operationId);
    }

    /** Returns a copy with the function (which encrypts or decrypts) applied to all file contents and setting values that may be secret. */
    public ReconfigureRequest withFreeText(UnaryOperator<String> change) {
        List<FileChange> changed =
                files.stream().map(file -> file.withFreeText(change)).toList();
        return new ReconfigureRequest(target, options, changed, policy, restore);
    }

    @Override
    public OperationType type() {
        return OperationType.RECONFIGURE;
    }

    @Override
    public ReconfigureRequest with(Target target, Options options) {
        return new ReconfigureRequest(target, options, files, policy, restore);
    }

    /** A value from a Secret ends up where the database's users can read it, so the requester must be able to read that Secret. */
    @Override
    public List<Permission> extraPermissions() {
        return files.stream()
                .flatMap(file -> file.setFromSecret().values().stream())
                .map(source -> new Permission("get", "", "secrets", target.namespace(), source.secret()))
                .distinct()
                .toList();
    }
}
