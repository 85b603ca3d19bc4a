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
 * A field of a manifest, which may be absent. Errors name the field's file, line, document and path. A null value counts as
 * absent, as in Kubernetes.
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

    /** Returns whether the field is absent, or is an empty list, mapping or string. */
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

    /** Returns the keys of this mapping in the file's order, or an empty list if the field is absent. */
    public List<String> keys() {
        return List.copyOf(entries().keySet());
    }

    /** Returns the items of this list, or an empty list if the field is absent. */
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

    /** Refuses this mapping if it has a key that is not in {@code known}. */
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

    /** Throws a "dbops does not support" error if this field has a value. */
    public void unsupported(String feature) {
        if (!isEmpty()) {
            throw error("dbops does not support " + feature);
        }
    }

    /** Returns the value as text, and refuses an absent or empty field. A number or a boolean is returned as it was written. */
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

    /** Returns the value as text, or null if the field is absent or empty. */
    public @Nullable String textOrNull() {
        return isEmpty() ? null : text();
    }

    /** Reads a mapping of strings, such as labels. A key with no value maps to "". */
    public Map<String, String> textMap() {
        Map<String, String> map = new TreeMap<>();
        keys().forEach(key -> map.put(key, get(key).optionalText().orElse("")));
        return map;
    }

    /** Reads a non-negative whole number, which may be quoted. */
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

    /** Reads a boolean in any spelling that kubectl accepts, such as "yes". Returns false if the field is absent. */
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

    /** Returns the value as JSON. Unquoted numbers and booleans get the types that kubectl would give them. */
    public JsonNode toJson() {
        return value == null ? MissingNode.getInstance() : value.toJson();
    }

    /** Returns the field's position for an error message, such as "ops.yaml:12: document 2". */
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
