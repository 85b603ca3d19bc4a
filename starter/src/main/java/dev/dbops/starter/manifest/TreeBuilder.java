package dev.dbops.starter.manifest;

import dev.dbops.failure.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds documents from a parser's events, and refuses a file as soon as it passes a limit. */
final class TreeBuilder {
    static final int MAX_DEPTH = 64;
    static final int MAX_DOCUMENTS = 1000;
    /** In characters, plus one for each value: more than any file within the size limit holds without aliases. */
    private static final long MAX_EXPANDED = 2L * ManifestFile.MAX_BYTES;

    private record Anchored(Value value, long size, int depth) {}

    private static final class Open {
        final int line;
        final boolean mapping;
        final @Nullable String anchor;
        final long sizeBefore;
        final List<Value> children = new ArrayList<>();
        int depthBelow;

        Open(int line, boolean mapping, @Nullable String anchor, long sizeBefore) {
            this.line = line;
            this.mapping = mapping;
            this.anchor = anchor;
            this.sizeBefore = sizeBefore;
        }
    }

    private final String file;
    private final List<Value> documents = new ArrayList<>();
    private final Deque<Open> open = new ArrayDeque<>();
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long size;

    TreeBuilder(String file) {
        this.file = file;
    }

    List<Value> documents() {
        return documents;
    }

    void scalar(Value.Scalar scalar, @Nullable String anchor) {
        long length = scalar.text().length() + 1L;
        size += length;
        add(new Anchored(scalar, length, 0), anchor);
    }

    void open(int line, boolean mapping, @Nullable String anchor) {
        checkDepth(line, 1);
        open.push(new Open(line, mapping, anchor, size++));
    }

    void close() {
        Open done = open.pop();
        Value value = done.mapping ? mapping(done) : new Value.Sequence(done.line, done.children);
        add(new Anchored(value, size - done.sizeBefore, done.depthBelow + 1), done.anchor);
    }

    void alias(int line, String name) {
        Anchored target = anchors.get(name);
        if (target == null) {
            throw error(
                    line, "the alias *" + name + " has no finished anchor before it; quote text that starts with *");
        }
        size += target.size();
        if (size > MAX_EXPANDED) {
            throw error(line, "its aliases expand beyond the limit of 4 MiB");
        }
        checkDepth(line, target.depth());
        add(target, null);
    }

    Refusal error(int line, String problem) {
        return new Refusal("%s:%d: document %d: %s".formatted(file, line, documents.size() + 1, problem));
    }

    private void checkDepth(int line, int more) {
        if (open.size() + more > MAX_DEPTH) {
            throw error(line, "it is nested beyond the limit of " + MAX_DEPTH + " levels");
        }
    }

    private void add(Anchored built, @Nullable String anchor) {
        if (anchor != null) {
            anchors.put(anchor, built);
        }
        Open parent = open.peek();
        if (parent != null) {
            parent.children.add(built.value());
            parent.depthBelow = Math.max(parent.depthBelow, built.depth());
            return;
        }
        anchors.clear();
        if (built.value() instanceof Value.Scalar scalar && scalar.isNull()) {
            return;
        }
        if (documents.size() == MAX_DOCUMENTS) {
            throw error(built.value().line(), "the file is beyond the limit of 1,000 documents");
        }
        documents.add(built.value());
    }

    private Value mapping(Open done) {
        Map<String, Value> entries = new LinkedHashMap<>();
        List<Value> merged = new ArrayList<>();
        for (int i = 0; i < done.children.size(); i += 2) {
            Value value = done.children.get(i + 1);
            if (!(done.children.get(i) instanceof Value.Scalar key)) {
                throw error(
                        done.children.get(i).line(), "a key must be text; is this a template that was not rendered?");
            } else if (key.plain() && key.text().equals("<<")) {
                merged.addAll(value instanceof Value.Sequence several ? several.items() : List.of(value));
            } else if (entries.put(key.text(), value) != null) {
                throw error(key.line(), "the key " + key.text() + " appears twice; is a --- missing?");
            }
        }
        for (Value source : merged) {
            if (!(source instanceof Value.Mapping defaults)) {
                throw error(done.line, "<< can merge only mappings");
            }
            defaults.entries().forEach(entries::putIfAbsent);
        }
        return new Value.Mapping(done.line, entries);
    }
}
