package dev.dbops.fleet;

import dev.dbops.operation.OperationRequest;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.ReconfigureRequest;
import java.util.List;
import java.util.stream.Stream;

/**
 * Estimates how many bytes each child workflow's copy of the request adds to the parent's Temporal history. The estimate uses the request's
 * strings instead of its JSON, because a later dbops release may write different JSON and must get the same size on replay.
 */
record RequestSize(long bytes) {
    /** The most bytes of child requests to send in one workflow task. Temporal terminates a workflow whose task sends over 4 MB. */
    private static final int IN_A_TASK = 1 << 20;

    /** The most bytes of child requests to send before a continue-as-new. Temporal terminates a workflow whose history exceeds 50 MB. */
    private static final int IN_A_RUN = 16 << 20;

    private static final int ANY_REQUEST = 4096;
    private static final int ANY_FILE = 128;
    private static final int ANY_TEXT = 4;

    static RequestSize of(OperationRequest operation) {
        List<FileChange> files = operation instanceof ReconfigureRequest reconfigure ? reconfigure.files() : List.of();
        return new RequestSize(
                ANY_REQUEST + files.stream().mapToLong(RequestSize::bytes).sum());
    }

    int perTask() {
        return (int) Math.max(1, IN_A_TASK / bytes);
    }

    int perRun() {
        return (int) Math.max(1, IN_A_RUN / bytes);
    }

    private static long bytes(FileChange file) {
        return ANY_FILE
                + Stream.of(
                                Stream.of(file.component(), file.configMap(), file.file(), file.content()),
                                file.keys().stream(),
                                file.set().values().stream(),
                                file.setFromSecret().values().stream()
                                        .flatMap(source -> Stream.of(source.secret(), source.field())))
                        .flatMap(texts -> texts)
                        .mapToLong(text -> text == null
                                ? 0
                                : ANY_TEXT
                                        + text.chars().map(RequestSize::inJson).sum())
                        .sum();
    }

    private static int inJson(int character) {
        if ("\"\\\n\r\t".indexOf(character) >= 0) {
            return 2;
        } else if (character < ' ' || Character.isSurrogate((char) character)) {
            return 6;
        }
        return character < 0x80 ? 1 : 3;
    }
}
