package dev.dbops.operation;

import com.fasterxml.jackson.annotation.JsonValue;

/** Where an operation is in its life. */
public enum Phase {
    PENDING("Pending"),
    CREATING("Creating"),
    RUNNING("Running"),
    CANCELLING("Cancelling"),
    SUCCEED("Succeed"),
    FAILED("Failed"),
    CANCELLED("Cancelled");

    private final String label;

    Phase(String label) {
        this.label = label;
    }

    public boolean ended() {
        return this == SUCCEED || this == FAILED || this == CANCELLED;
    }

    @JsonValue
    @Override
    public String toString() {
        return label;
    }
}
