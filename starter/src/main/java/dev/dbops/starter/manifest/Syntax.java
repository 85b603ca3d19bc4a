package dev.dbops.starter.manifest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.dbops.failure.Refusal;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;

/** Parses JSON and YAML into the same values. */
final class Syntax {
    /** The YAML scanner takes quadratic time over one line. No request or annotation is longer than half of this. */
    private static final int MAX_LINE = 512 * 1024;

    private static final String STANDARD_TAG = "tag:yaml.org,2002:";
    private static final List<String> KNOWN_TAGS = List.of("str", "int", "float", "bool", "null", "map", "seq");

    private Syntax() {}

    /** The documents that are not empty. */
    static List<Value> parse(String file, String text) {
        return json(file, text).orElseGet(() -> yaml(file, text));
    }

    /** JSON is nearly YAML, but it may be indented with tabs, and its documents follow one another with no ---. */
    private static Optional<List<Value>> json(String file, String text) {
        String start = text.stripLeading();
        if (!start.startsWith("{") && !start.startsWith("[")) {
            return Optional.empty();
        }
        TreeBuilder tree = new TreeBuilder(file);
        try (JsonParser parser = new JsonFactory().createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                int line = parser.currentTokenLocation().getLineNr();
                if (token.isStructStart()) {
                    tree.open(line, token == JsonToken.START_OBJECT, null);
                } else if (token.isStructEnd()) {
                    tree.close();
                } else {
                    boolean quoted = token == JsonToken.VALUE_STRING || token == JsonToken.FIELD_NAME;
                    tree.scalar(new Value.Scalar(line, parser.getText(), !quoted), null);
                }
            }
            return Optional.of(tree.documents());
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    private static List<Value> yaml(String file, String text) {
        if (text.lines().anyMatch(line -> line.length() > MAX_LINE)) {
            throw new Refusal(file + ": a line is beyond the limit of 512 KiB");
        }
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(ManifestFile.MAX_BYTES);
        TreeBuilder tree = new TreeBuilder(file);
        try {
            new Yaml(options).parse(new StringReader(text)).forEach(event -> take(event, tree));
        } catch (MarkedYAMLException e) {
            String context = e.getContext() == null ? "" : e.getContext() + ", ";
            throw tree.error(e.getProblemMark().getLine() + 1, "not valid YAML or JSON: " + context + e.getProblem());
        } catch (YAMLException | IllegalArgumentException e) {
            throw new Refusal(file + ": not valid YAML or JSON: " + e.getMessage());
        }
        return tree.documents();
    }

    private static void take(Event event, TreeBuilder tree) {
        int line = event.getStartMark().getLine() + 1;
        if (event instanceof ScalarEvent scalar) {
            String tag = scalar.getTag();
            if (tag != null && !KNOWN_TAGS.contains(tag.replace(STANDARD_TAG, ""))) {
                throw tree.error(line, "the tag " + tag + " is not supported; quote text that starts with !");
            }
            boolean plain = scalar.isPlain() && !(STANDARD_TAG + "str").equals(tag);
            tree.scalar(new Value.Scalar(line, scalar.getValue(), plain), scalar.getAnchor());
        } else if (event instanceof CollectionStartEvent start) {
            tree.open(line, start instanceof MappingStartEvent, start.getAnchor());
        } else if (event instanceof CollectionEndEvent) {
            tree.close();
        } else if (event instanceof AliasEvent alias) {
            tree.alias(line, alias.getAnchor());
        }
    }
}
