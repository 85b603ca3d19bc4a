package dev.dbops.hold;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.dbops.identity.Attestation;
import dev.dbops.temporal.Payloads;
import org.jspecify.annotations.Nullable;

/**
 * The input of the Temporal signal that approves an operation: {@code "ana"} or {@code {"by": "ana"}}. The name is sanitized, because any
 * Temporal client can send the signal.
 *
 * @param hasUnknownField whether the input had another field, as in {@code {"approved": false}}. If so, the signal is ignored.
 * @param wholeFleet whether this approves every operation of a fleet run or drain, including those that are not waiting yet
 */
public record Approver(
        String by,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean hasUnknownField,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean wholeFleet,
        @Nullable Attestation attestation) {
    public static final Approver UNNAMED = new Approver("(not stated)", false, false, null);

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Approver fromObject(ObjectNode input) {
        String by = Payloads.json().convertValue(input.remove("by"), String.class);
        boolean wholeFleet = BooleanNode.TRUE.equals(input.remove("wholeFleet"));
        Attestation attestation = Payloads.json().convertValue(input.remove("attestation"), Attestation.class);
        return new Approver(
                attestation == null ? named(by).by : attestation.user().name(),
                !input.isEmpty(),
                wholeFleet,
                attestation);
    }

    public static Approver attested(Attestation attestation) {
        return new Approver(attestation.user().name(), false, false, attestation);
    }

    public Approver ofWholeFleet() {
        return new Approver(by, hasUnknownField, true, attestation);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Approver named(@Nullable String by) {
        String name = by == null ? "" : by.replaceAll("\\p{Cc}+", " ").strip();
        return name.isEmpty() ? UNNAMED : new Approver(Ascii.truncate(name, 100, ""), false, false, null);
    }
}
