package dev.dbops.starter.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A field of a document, which may be absent. Errors name its file, line, document and path. A null counts as absent, as in
 * Kubernetes.
 */
public final class Field {
    private final String file;
    private final int document;
    private final String path;
    private final int line;
    private final @Nullable Value value;

    private Field(String file, int document, String path, int line, @Nullable Value value) {
        this.file = file;
        this.document = document;
        this.path = path;
        this.line = value == null ? line : value.line();
        this.value = value instanceof Value.Scalar scalar && scalar.isNull() ? null : value;
    }

    static Field root(String file, int document, Value value) {
        return new Field(file, document, "", value.line(), value);
    }

    public boolean isPresent() {
        return value != null;
    }

    /** Whether it is absent, or an empty list, mapping or string. */
    public boolean isEmpty() {
        return value == null
                || (value instanceof Value.Scalar scalar && scalar.text().isEmpty())
                || (value instanceof Value.Sequence sequence && sequence.items().isEmpty())
                || (value instanceof Value.Mapping mapping && mapping.entries().isEmpty());
    }

    public boolean isMapping() {
        return value instanceof Value.Mapping;
    }

    public boolean isList() {
        return value instanceof Value.Sequence;
    }

    public Field required() {
        if (isEmpty()) {
            throw error("is required");
        }
        return this;
    }

    public Field get(String key) {
        String childPath = path.isEmpty() ? key : path + "." + key;
        return new Field(file, document, childPath, line, entries().get(key));
    }

    /** The keys of a mapping, in the file's order; none if it is absent. */
    public List<String> keys() {
        return List.copyOf(entries().keySet());
    }

    /** The items of a list; none if it is absent. */
    public List<Field> items() {
        if (value == null) {
            return List.of();
        }
        if (!(value instanceof Value.Sequence sequence)) {
            throw error("must be a list");
        }
        List<Field> items = new ArrayList<>();
        for (Value item : sequence.items()) {
            items.add(new Field(file, document, path + "[" + items.size() + "]", line, item));
        }
        return items;
    }

    /** Refuses any key that is not listed. */
    public Field only(String... known) {
        return only(List.of(known));
    }

    public Field only(Collection<String> known) {
        for (String key : keys()) {
            if (!known.contains(key)) {
                throw get(key).error("unknown field; the fields here are " + String.join(", ", new TreeSet<>(known)));
            }
        }
        return this;
    }

    /** Refuses this field unless it is empty. */
    public void unsupported(String feature) {
        if (!isEmpty()) {
            throw error("dbops does not support " + feature);
        }
    }

    /** A required, non-empty string. A number or a boolean is returned as it was written. */
    public String text() {
        return required().optionalText().orElseThrow();
    }

    public Optional<String> optionalText() {
        if (value == null) {
            return Optional.empty();
        }
        if (!(value instanceof Value.Scalar scalar)) {
            throw error("must be text, not a " + (isList() ? "list" : "mapping"));
        }
        return Optional.of(scalar.text());
    }

    /** Null if the field is absent or empty. */
    public @Nullable String textOrNull() {
        return isEmpty() ? null : text();
    }

    /** Reads a mapping of strings, such as labels. A key with no value maps to "". */
    public Map<String, String> textMap() {
        Map<String, String> map = new TreeMap<>();
        keys().forEach(key -> map.put(key, get(key).optionalText().orElse("")));
        return map;
    }

    /** A whole number that is not negative, quoted or not. */
    public int count() {
        String text = text().strip();
        if (text.matches("0\\d+")) {
            throw error(text + " has a leading zero, which Kubernetes reads as octal; remove it");
        }
        if (text.matches("\\+?\\d{1,10}(\\.0{1,9})?") && new BigDecimal(text).longValue() <= Integer.MAX_VALUE) {
            return new BigDecimal(text).intValueExact();
        }
        throw error("must be a whole number from 0 to " + Integer.MAX_VALUE + ", not " + text);
    }

    public Optional<Integer> optionalCount() {
        return isPresent() ? Optional.of(count()) : Optional.empty();
    }

    /** A boolean in any spelling that kubectl takes; false if it is absent. */
    public boolean flag() {
        String text = optionalText().orElse("false");
        return Value.Scalar.truth(text).orElseThrow(() -> error("must be true or false, not " + text));
    }

    /** Runs a check, and adds this field's position to any refusal that it throws. */
    public <T> T checked(Supplier<T> check) {
        try {
            return check.get();
        } catch (Refusal refusal) {
            String message = String.valueOf(refusal.getMessage());
            throw message.startsWith(file + ":") ? refusal : error(message);
        }
    }

    public void check(Runnable check) {
        checked(() -> {
            check.run();
            return this;
        });
    }

    /** Reads the name of a Kubernetes object. {@code what} is its kind, for the error message. */
    public String name(String what) {
        return checked(() -> Names.require(what, text()));
    }

    /** The whole value, with unquoted numbers and booleans typed as kubectl types them. */
    public JsonNode toJson() {
        return value == null ? MissingNode.getInstance() : value.toJson();
    }

    /** As in "ops.yaml:12: document 2". */
    public String position() {
        return "%s:%d: document %d".formatted(file, line, document);
    }

    public Refusal error(String problem) {
        return new Refusal(position() + ": " + (path.isEmpty() ? "" : path + ": ") + problem);
    }

    private Map<String, Value> entries() {
        if (value == null) {
            return Map.of();
        }
        if (!(value instanceof Value.Mapping mapping)) {
            throw error("must be a mapping of fields, not " + (isList() ? "a list" : "text"));
        }
        return mapping.entries();
    }
}
