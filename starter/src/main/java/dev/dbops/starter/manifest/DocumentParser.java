package dev.dbops.starter.manifest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.dbops.failure.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.comments.CommentLine;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Parses a JSON or YAML file into {@link Value}s. Refuses a file that is too large or too deeply nested. */
final class DocumentParser {
    static final int MAX_DOCUMENTS = 1000;
    private static final int MAX_DEPTH = 64;
    private static final String TOO_DEEP = "it is nested beyond the limit of " + MAX_DEPTH + " levels";

    /** Limits line length, because SnakeYAML's time grows quadratically with it. This is twice the size of the largest valid request. */
    private static final int MAX_LINE = 512 * 1024;

    /** The size limit after YAML aliases are expanded, counted in characters plus one for each value. */
    private static final long MAX_EXPANDED = 2L * ManifestFile.MAX_BYTES;

    private static final List<String> KNOWN_TAGS = List.of("str", "int", "float", "bool", "null", "map", "seq");
    private static final Tag UNQUOTED = new Tag("!unquoted");

    private final String file;
    private final List<Value> documents = new ArrayList<>();
    private long expandedSize;

    private DocumentParser(String file) {
        this.file = file;
    }

    /** Returns the file's non-empty documents. */
    static List<Value> parse(String file, String text) {
        String start = text.stripLeading();
        try {
            if (start.startsWith("{") || start.startsWith("[")) {
                return new DocumentParser(file).parseJson(text);
            }
        } catch (IOException notJson) {
            // The text is not JSON, but may still be YAML in flow style.
        }
        return new DocumentParser(file).parseYaml(text);
    }

    /** JSON needs its own parser: unlike YAML, it may be indented with tabs, and has no --- between documents. */
    private List<Value> parseJson(String text) throws IOException {
        try (JsonParser parser = new JsonFactory().createParser(text)) {
            while (parser.nextToken() != null) {
                addDocument(readJson(parser, 1));
            }
        }
        return documents;
    }

    private Value readJson(JsonParser parser, int depth) throws IOException {
        JsonToken token = parser.currentToken();
        int line = parser.currentTokenLocation().getLineNr();
        if (!token.isStructStart()) {
            boolean quoted = token == JsonToken.VALUE_STRING || token == JsonToken.FIELD_NAME;
            return new Value.Scalar(line, parser.getText(), !quoted);
        }
        checkDepth(line, depth);
        List<Value> children = new ArrayList<>();
        while (!parser.nextToken().isStructEnd()) {
            children.add(readJson(parser, depth + 1));
        }
        return token == JsonToken.START_OBJECT ? mapping(line, children) : new Value.Sequence(line, children);
    }

    private List<Value> parseYaml(String text) {
        if (text.lines().anyMatch(line -> line.length() > MAX_LINE)) {
            throw new Refusal(file + ": a line is beyond the limit of 512 KiB");
        }
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(ManifestFile.MAX_BYTES);
        options.setNestingDepthLimit(MAX_DEPTH);
        // Allow any number of YAML aliases, because checkExpansion limits their expanded size.
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        Parser events = new ParserImpl(new StreamReader(text), options);
        try {
            for (Composer composer = composer(events, options); composer.checkNode(); ) {
                Node root = composer.getNode();
                checkExpansion(root, 1);
                addDocument(convert(root));
            }
        } catch (MarkedYAMLException e) {
            String context = e.getContext() == null ? "" : e.getContext() + ", ";
            String hint = e.getProblem().contains("undefined alias") ? "; quote text that starts with *" : "";
            throw error(e.getProblemMark().getLine() + 1, "not valid YAML or JSON: " + context + e.getProblem() + hint);
        } catch (YAMLException | IllegalArgumentException e) {
            if (String.valueOf(e.getMessage()).startsWith("Nesting Depth exceeded")) {
                // SnakeYAML gives no position for this error, but its parser has stopped at the node that is too deep.
                throw error(events.peekEvent().getStartMark().getLine() + 1, TOO_DEEP);
            }
            throw new Refusal(file + ": not valid YAML or JSON: " + e.getMessage());
        }
        return documents;
    }

    private Composer composer(Parser events, LoaderOptions options) {
        return new Composer(events, new Resolver(), options) {
            /** Checks the YAML tag on the parser event, where it is still as written. SnakeYAML would silently drop the "!" from {@code value: ! text}. */
            @Override
            protected Node composeScalarNode(String anchor, List<CommentLine> comments) {
                ScalarEvent event = (ScalarEvent) parser.peekEvent();
                String tag = event.getTag();
                if (tag != null && !KNOWN_TAGS.contains(tag.replace(Tag.PREFIX, ""))) {
                    throw error(
                            event.getStartMark().getLine() + 1,
                            "the tag " + tag + " is not supported; quote text that starts with !");
                }
                Node node = super.composeScalarNode(anchor, comments);
                node.setTag(event.isPlain() && !Tag.STR.getValue().equals(tag) ? UNQUOTED : Tag.STR);
                return node;
            }
        };
    }

    /** Refuses a node that would be too large or too deep once its YAML aliases are expanded, without expanding them. */
    private void checkExpansion(Node node, int depth) {
        expandedSize += node instanceof ScalarNode scalar ? scalar.getValue().length() + 1L : 1;
        if (expandedSize > MAX_EXPANDED) {
            throw error(line(node), "the file's YAML aliases expand beyond the limit of 4 MiB");
        } else if (node.isTwoStepsConstruction()) {
            throw error(line(node), "the alias *" + node.getAnchor() + " is used inside its own anchor");
        } else if (!(node instanceof ScalarNode)) {
            checkDepth(line(node), depth);
            children(node).forEach(child -> checkExpansion(child, depth + 1));
        }
    }

    private Value convert(Node node) {
        if (node instanceof ScalarNode scalar) {
            return new Value.Scalar(line(node), scalar.getValue(), node.getTag().equals(UNQUOTED));
        }
        List<Value> children = children(node).map(this::convert).toList();
        return node instanceof MappingNode ? mapping(line(node), children) : new Value.Sequence(line(node), children);
    }

    private static Stream<Node> children(Node collection) {
        return collection instanceof MappingNode mapping
                ? mapping.getValue().stream().flatMap(entry -> Stream.of(entry.getKeyNode(), entry.getValueNode()))
                : ((SequenceNode) collection).getValue().stream();
    }

    private static int line(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    /** Builds a mapping from alternating keys and values, and applies YAML's merge key ({@code <<}). */
    private Value mapping(int line, List<Value> children) {
        Map<String, Value> entries = new LinkedHashMap<>();
        List<Value> merged = new ArrayList<>();
        for (int i = 0; i < children.size(); i += 2) {
            Value value = children.get(i + 1);
            if (!(children.get(i) instanceof Value.Scalar key)) {
                throw error(children.get(i).line(), "a key must be text; is this a template that was not rendered?");
            } else if (key.plain() && key.text().equals("<<")) {
                merged.addAll(value instanceof Value.Sequence several ? several.items() : List.of(value));
            } else if (entries.put(key.text(), value) != null) {
                throw error(key.line(), "the key " + key.text() + " appears twice; is a --- missing?");
            }
        }
        for (Value source : merged) {
            if (!(source instanceof Value.Mapping defaults)) {
                throw error(line, "the YAML merge key << accepts only mappings");
            }
            defaults.entries().forEach(entries::putIfAbsent);
        }
        return new Value.Mapping(line, entries);
    }

    private void addDocument(Value document) {
        if (document instanceof Value.Scalar scalar && scalar.isNull()) {
            return;
        } else if (documents.size() == MAX_DOCUMENTS) {
            throw error(document.line(), "the file is beyond the limit of 1,000 documents");
        }
        documents.add(document);
    }

    private void checkDepth(int line, int depth) {
        if (depth > MAX_DEPTH) {
            throw error(line, TOO_DEEP);
        }
    }

    private Refusal error(int line, String problem) {
        return new Refusal("%s:%d: document %d: %s".formatted(file, line, documents.size() + 1, problem));
    }
}
