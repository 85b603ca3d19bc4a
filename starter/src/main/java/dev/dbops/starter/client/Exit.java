package dev.dbops.starter.client;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;

/** The command line's exit codes. */
public enum Exit {
    OK(0),
    FAILED(1),
    REFUSED(2),
    CANCELLED(3),
    UNREACHABLE(4);

    private final int code;

    Exit(int code) {
        this.code = code;
    }

    public static Exit of(OperationStatus status) {
        return of(status.phase(), status.refused());
    }

    public static Exit of(Phase phase, boolean refused) {
        return switch (phase) {
            case FAILED -> refused ? REFUSED : FAILED;
            case CANCELLED -> CANCELLED;
            default -> OK;
        };
    }

    public int code() {
        return code;
    }
}
