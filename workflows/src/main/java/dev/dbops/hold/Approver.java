package dev.dbops.hold;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** The input of the approve signal: {@code "ana"} or {@code {"by": "ana"}}. Anyone can send it, so it is tidied, not refused. */
public record Approver(String by) {
    public static final Approver UNNAMED = new Approver("(not stated)");

    private static final int LONGEST = 100;

    @JsonCreator(mode = JsonCreator.Mode.PROPERTIES)
    static Approver fromObject(@JsonProperty("by") @Nullable String by) {
        return named(by);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Approver named(@Nullable String by) {
        String name = by == null ? "" : by.replaceAll("\\p{Cc}+", " ").strip();
        return name.isEmpty() ? UNNAMED : new Approver(name.substring(0, Math.min(name.length(), LONGEST)));
    }
}
