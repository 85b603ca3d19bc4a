package dev.dbops.starter.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A node of a YAML or JSON document, with its line number. */
sealed interface Value {
    JsonNodeFactory JSON = JsonNodeFactory.instance;

    int line();

    JsonNode toJson();

    /** A scalar, kept as the text that was written so that 14.10, 0600 and ON are not altered. {@code plain} means that it had no quotes. */
    record Scalar(int line, String text, boolean plain) implements Value {
        static Optional<Boolean> truth(String text) {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "true", "yes", "on", "y" -> Optional.of(true);
                case "false", "no", "off", "n" -> Optional.of(false);
                default -> Optional.empty();
            };
        }

        boolean isNull() {
            return plain && List.of("", "~", "null", "Null", "NULL").contains(text);
        }

        @Override
        public JsonNode toJson() {
            if (!plain) {
                return JSON.textNode(text);
            } else if (isNull()) {
                return JSON.nullNode();
            } else if (text.matches("[-+]?(0|[1-9]\\d{0,17})")) {
                long number = Long.parseLong(text);
                return number == (int) number ? JSON.numberNode((int) number) : JSON.numberNode(number);
            } else if (text.matches("[-+]?\\d{0,18}\\.\\d{1,18}")) {
                return JSON.numberNode(Double.parseDouble(text));
            }
            return truth(text).<JsonNode>map(JSON::booleanNode).orElseGet(() -> JSON.textNode(text));
        }
    }

    record Sequence(int line, List<Value> items) implements Value {
        @Override
        public JsonNode toJson() {
            return JSON.arrayNode().addAll(items.stream().map(Value::toJson).toList());
        }
    }

    record Mapping(int line, Map<String, Value> entries) implements Value {
        @Override
        public JsonNode toJson() {
            ObjectNode object = JSON.objectNode();
            entries.forEach((key, value) -> object.set(key, value.toJson()));
            return object;
        }
    }
}
