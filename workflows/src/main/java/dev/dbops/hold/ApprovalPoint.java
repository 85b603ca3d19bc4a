package dev.dbops.hold;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.dbops.failure.Refusal;
import java.util.Arrays;
import java.util.Locale;

/** The values of --approval: the point at which an operation waits for a person to approve it. */
public enum ApprovalPoint {
    /** The operation waits for approval after planning, before it changes anything. */
    START,
    /** The operation waits for approval before the first step that affects a component's primary. */
    PRIMARY;

    /** The annotation with which a cluster demands a second person's approval for every operation. */
    public static final String ANNOTATION = "dbops.dev/approval";

    @JsonCreator
    public static ApprovalPoint parse(String name) {
        return Arrays.stream(values())
                .filter(point -> point.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        "'" + name + "' is not an approval point; use --approval start or --approval primary"));
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
