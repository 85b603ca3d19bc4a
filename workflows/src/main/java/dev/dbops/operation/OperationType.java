package dev.dbops.operation;

import static com.google.common.base.CaseFormat.UPPER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The operations that dbops can run. Each has a Temporal workflow type of the same name, such as Switchover. */
public enum OperationType {
    SWITCHOVER,
    STOP,
    START,
    RESTART,
    RECONFIGURE,
    SCALE,
    RESIZE,
    UPGRADE,
    EXPAND,
    ROLLOUT,
    BACKUP,
    REBUILD,
    EVACUATE,
    EXPOSE,
    FAILOVER,
    RESTORE,
    MIGRATE;

    public static Optional<OperationType> ofWorkflowType(String name) {
        return Arrays.stream(values())
                .filter(type -> type.workflowType().equals(name))
                .findFirst();
    }

    @JsonValue
    public String workflowType() {
        return UPPER_UNDERSCORE.to(UPPER_CAMEL, name());
    }

    public String verb() {
        return name().toLowerCase(Locale.ROOT);
    }
}
