package dev.dbops.reconfigure;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes settings, all or none.
 *
 * @param policy null to choose from the changed keys
 * @param restore in place of {@code files}, the id of an earlier Reconfigure: what it saved is put back byte for byte,
 *     and the request is refused if the files or settings have changed since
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
        options = requireNonNullElse(options, Options.DEFAULT);
        files = files == null
                ? List.of()
                : files.stream().filter(Objects::nonNull).toList();
        if (restore != null && !files.isEmpty()) {
            throw new Refusal("a request either restores an earlier operation or changes files, not both");
        }
        if (restore == null
                && (files.isEmpty()
                        || files.stream().anyMatch(file -> file.keys().isEmpty() && file.content() == null))) {
            throw new Refusal("say what to change, with --set, --unset, --set-from-secret or --from-file");
        }
        if (files.stream().mapToInt(file -> Math.max(1, file.keys().size())).sum() > MAX_PARAMETERS) {
            throw new Refusal("a request may hold at most 1,000 parameters");
        }
        if (files.stream().mapToLong(FileChange::bytes).sum() > MAX_BYTES) {
            throw new Refusal("a request may hold at most 256 KiB");
        }
    }

    public static ReconfigureRequest of(Target target, FileChange... files) {
        return new ReconfigureRequest(target, Options.DEFAULT, List.of(files), null, null);
    }

    public static ReconfigureRequest restoring(Target target, Options options, String operationId) {
        return new ReconfigureRequest(target, options, List.of(), null, operationId);
    }

    /** See {@link FileChange#withFreeText}. */
    public ReconfigureRequest withFreeText(UnaryOperator<String> change) {
        return new ReconfigureRequest(
                target,
                options,
                files.stream().map(file -> file.withFreeText(change)).toList(),
                policy,
                restore);
    }

    @Override
    public OperationType type() {
        return OperationType.RECONFIGURE;
    }

    @Override
    public ReconfigureRequest with(Target target, Options options) {
        return new ReconfigureRequest(target, options, files, policy, restore);
    }
}
