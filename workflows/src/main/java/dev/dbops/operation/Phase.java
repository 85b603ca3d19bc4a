package dev.dbops.operation;

import static com.google.common.base.CaseFormat.UPPER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;

import com.fasterxml.jackson.annotation.JsonValue;

/** How far an operation has got. Creating means that dbops is making the plan. */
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
