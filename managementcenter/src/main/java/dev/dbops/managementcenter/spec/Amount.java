package dev.dbops.managementcenter.spec;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Quantities;
import java.math.BigDecimal;

/** A Kubernetes quantity that is not negative, such as {@code 10Gi} or {@code 500m}. */
public record Amount(@JsonValue String text) {
    public Amount {
        Quantities.parse(text);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Amount from(JsonNode node) {
        if (node.isFloatingPointNumber()) {
            throw new IllegalArgumentException("a fraction must be in quotes, as \"" + node + "\"");
        }
        return new Amount(node.isTextual() ? node.asText() : node.toString());
    }

    public BigDecimal value() {
        return Quantities.parse(text);
    }
}
