package dev.dbops.fleet;

import dev.dbops.operation.OperationRequest;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.ReconfigureRequest;
import java.util.List;
import java.util.stream.Stream;

/**
 * The bytes that starting one child adds to a fleet run, which sends and records a copy of the request each time. It is
 * estimated from the request's strings, not measured on its JSON, which a later release may write differently and must still replay.
 */
record RequestSize(long bytes) {
    /** Temporal terminates a workflow whose task sends over 4 MB. */
    private static final int IN_A_TASK = 1 << 20;

    /** Temporal also terminates a workflow whose history exceeds 50 MB. */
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
