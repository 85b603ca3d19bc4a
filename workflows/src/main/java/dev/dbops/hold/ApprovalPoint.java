package dev.dbops.hold;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.dbops.failure.Refusal;
import java.util.Arrays;
import java.util.Locale;

/** Where an operation waits for a person. */
public enum ApprovalPoint {
    /** After planning, before any change. */
    START,
    /** Before the first step that touches a component's primary. */
    PRIMARY;

    @JsonCreator
    public static ApprovalPoint parse(String name) {
        return Arrays.stream(values())
                .filter(point -> point.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new Refusal("there is no approval '" + name + "'; choose start or primary"));
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
