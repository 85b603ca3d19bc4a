package dev.dbops.hold;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.dbops.temporal.Payloads;
import org.jspecify.annotations.Nullable;

/**
 * The input of the Temporal signal that approves an operation: {@code "ana"} or {@code {"by": "ana"}}. The name is sanitized, because any
 * Temporal client can send the signal.
 *
 * @param hasUnknownField whether the input had another field, as in {@code {"approved": false}}. If so, the signal is ignored.
 */
public record Approver(
        String by,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean hasUnknownField) {
    public static final Approver UNNAMED = new Approver("(not stated)", false);

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Approver fromObject(ObjectNode input) {
        String by = Payloads.json().convertValue(input.remove("by"), String.class);
        return new Approver(named(by).by, !input.isEmpty());
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Approver named(@Nullable String by) {
        String name = by == null ? "" : by.replaceAll("\\p{Cc}+", " ").strip();
        return name.isEmpty() ? UNNAMED : new Approver(Ascii.truncate(name, 100, ""), false);
    }
}
