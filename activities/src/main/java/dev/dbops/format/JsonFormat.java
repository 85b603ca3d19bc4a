package dev.dbops.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.dbops.format.TreeFormat.Node.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** JSON, allowing comments and trailing commas. A value that was a quoted string stays quoted, even if the new value looks like a number. */
final class JsonFormat extends TreeFormat {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Node.MAX_DEPTH)
                    .build())
            .build();

    @Override
    Node parse(String text) {
        try (JsonParser parser = JSON.createParser(text.toCharArray())) {
            if (parser.nextToken() == null) {
                return new Node("", Kind.EMPTY, "", 0, 0, 0, List.of());
            }
            Node root = node(parser, "", offset(parser));
            if (parser.nextToken() != null) {
                throw new FormatException("there is more than one JSON document");
            }
            return root;
        } catch (JsonProcessingException invalid) {
            throw new FormatException(
                    invalid.getLocation() == null
                            ? "the JSON is nested more than " + Node.MAX_DEPTH + " deep, or a value is too long"
                            : "line " + invalid.getLocation().getLineNr() + " is not valid JSON");
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private static Node node(JsonParser parser, String path, int start) throws IOException {
        int valueStart = offset(parser);
        JsonToken first = parser.currentToken();
        if (first.isScalarValue()) {
            String value = parser.getText();
            int end = first == JsonToken.VALUE_STRING
                    ? (int) parser.currentLocation().getCharOffset()
                    : valueStart + value.length();
            return new Node(path, Kind.SCALAR, value, start, valueStart, end, List.of());
        }
        List<Node> children = new ArrayList<>();
        while (!parser.nextToken().isStructEnd()) {
            int childStart = offset(parser);
            String name = String.valueOf(children.size());
            if (first == JsonToken.START_OBJECT) {
                name = parser.currentName();
                parser.nextToken();
            }
            children.add(node(parser, Node.join(path, name), childStart));
        }
        Kind kind = first == JsonToken.START_OBJECT ? Kind.BRACED_MAPPING : Kind.LIST;
        return new Node(path, kind, "", start, valueStart, offset(parser) + 1, children);
    }

    private static int offset(JsonParser parser) {
        return (int) parser.currentTokenLocation().getCharOffset();
    }

    @Override
    String scalar(String value, String old, boolean braced) {
        boolean literal = value.matches("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
        return literal && !old.startsWith("\"") ? value : doubleQuoted(value);
    }

    @Override
    String key(String name) {
        return doubleQuoted(name);
    }

    @Override
    String addToBlock(String text, Node parent, List<String> path, String value) {
        return set(Lines.append(text, "{}"), String.join(".", path), value);
    }
}
