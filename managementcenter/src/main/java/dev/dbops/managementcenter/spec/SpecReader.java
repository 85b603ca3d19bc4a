package dev.dbops.managementcenter.spec;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.LogicalType;
import dev.dbops.failure.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Parses a ManagementCenter's spec as strictly as the API server: an unquoted {@code version: 5.10} is refused, not read as "5.1". */
public final class SpecReader {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .withCoercionConfig(
                    LogicalType.Textual,
                    text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
            .build();

    private SpecReader() {}

    /**
     * Reads the {@code spec} field, which may be missing.
     *
     * @throws Refusal if a field is unknown, missing or of the wrong type
     */
    public static ManagementCenterSpec read(JsonNode spec) {
        JsonNode given = spec.isMissingNode() || spec.isNull() ? JSON.createObjectNode() : withoutNulls(spec);
        try {
            return JSON.treeToValue(given, ManagementCenterSpec.class);
        } catch (JsonMappingException e) {
            throw new Refusal(path(e) + ": " + explain(e));
        } catch (JsonProcessingException e) {
            throw new Refusal("spec: " + e.getOriginalMessage());
        }
    }

    /** Returns a copy of the spec without its null fields, which the API server treats as absent. */
    public static JsonNode withoutNulls(JsonNode spec) {
        JsonNode copy = spec.deepCopy();
        dropNulls(copy);
        return copy;
    }

    private static void dropNulls(JsonNode node) {
        if (node.isObject()) {
            node.properties().removeIf(field -> field.getValue().isNull());
        }
        node.forEach(SpecReader::dropNulls);
    }

    private static String path(JsonMappingException e) {
        return e.getPath().stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining("", "spec", ""));
    }

    private static String explain(JsonMappingException e) {
        if (e instanceof UnrecognizedPropertyException unknown) {
            return unknown.getKnownPropertyIds().stream()
                    .map(Object::toString)
                    .sorted()
                    .collect(Collectors.joining(", ", "unknown field (the fields here are ", ")"));
        }
        if (e instanceof InvalidNullException || e.getOriginalMessage().startsWith("Missing required")) {
            return "is required";
        }
        if (e instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
            return "must be " + describe(mismatch.getTargetType());
        }
        Throwable cause = e.getCause();
        return cause == null ? e.getOriginalMessage() : String.valueOf(cause.getMessage());
    }

    private static String describe(Class<?> type) {
        if (type.isEnum()) {
            return "one of " + Arrays.toString(type.getEnumConstants());
        }
        if (type == String.class) {
            return "a string (put a number, true or false in quotes)";
        }
        if (type == Boolean.class) {
            return "true or false";
        }
        return List.class.isAssignableFrom(type) ? "a list" : "a mapping";
    }
}
