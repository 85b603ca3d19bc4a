package dev.dbops.operation;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The operations. Each is a workflow type of the same name. */
public enum OperationType {
    SWITCHOVER("Switchover"),
    STOP("Stop"),
    START("Start"),
    RESTART("Restart"),
    RECONFIGURE("Reconfigure"),
    SCALE("Scale"),
    RESIZE("Resize"),
    UPGRADE("Upgrade"),
    EXPAND("Expand"),
    ROLLOUT("Rollout"),
    BACKUP("Backup"),
    REBUILD("Rebuild"),
    EVACUATE("Evacuate"),
    EXPOSE("Expose");

    private final String workflowType;

    OperationType(String workflowType) {
        this.workflowType = workflowType;
    }

    public static Optional<OperationType> ofWorkflowType(String name) {
        return Arrays.stream(values())
                .filter(type -> type.workflowType.equals(name))
                .findFirst();
    }

    @JsonValue
    public String workflowType() {
        return workflowType;
    }

    public String verb() {
        return workflowType.toLowerCase(Locale.ROOT);
    }
}
