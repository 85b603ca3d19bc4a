package dev.dbops.operation;

import static com.google.common.base.CaseFormat.UPPER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;

import com.fasterxml.jackson.annotation.JsonValue;

/** The phase of an operation. */
public enum Phase {
    PENDING,
    CREATING,
    RUNNING,
    CANCELLING,
    SUCCEED,
    FAILED,
    CANCELLED;

    public boolean ended() {
        return this == SUCCEED || this == FAILED || this == CANCELLED;
    }

    @JsonValue
    @Override
    public String toString() {
        return UPPER_UNDERSCORE.to(UPPER_CAMEL, name());
    }
}
