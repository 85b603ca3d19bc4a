package dev.dbops.format;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.dbops.format.TreeFormat.Node.Kind;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The base class for JSON and YAML. A parser finds each value's position, and an edit replaces only that text, so formatting is preserved. */
abstract class TreeFormat implements Format {
    abstract Node parse(String text);

    /** Encodes the value, in the quoting style of the text that it replaces. */
    abstract String scalar(String value, String old, boolean braced);

    abstract String key(String name);

    /** Adds a nested key and its value to a YAML block mapping (one without braces), or to an empty document. */
    abstract String addToBlock(String text, Node parent, List<String> path, String value);

    @Override
    public Map<String, String> read(String text) {
        Map<String, String> settings = new LinkedHashMap<>();
        parse(text).flatten().filter(n -> n.kind() == Kind.SCALAR).forEach(n -> settings.put(n.path(), n.value()));
        return settings;
    }

    @Override
    public String set(String text, String key, String value) {
        LineFormat.requireName(key, "[^.\\p{Cntrl}]+(\\.[^.\\p{Cntrl}]+){0,63}");
        Node root = parse(text);
        Node parent = parentOf(root, key);
        Optional<Node> existing = find(root, key);
        if (existing.isPresent()) {
            Node node = requireScalar(existing.get());
            String old = text.substring(node.valueStart(), node.valueEnd());
            String written = scalar(value, old, parent.kind() != Kind.BLOCK_MAPPING);
            return Lines.splice(text, node.valueStart(), node.valueEnd(), old.isEmpty() ? " " + written : written);
        }
        String rest =
                parent.path().isEmpty() ? key : key.substring(parent.path().length() + 1);
        // If the file uses flat dotted keys, as elasticsearch.yml does, write the new key that way too.
        boolean flat = parent.children().stream()
                .anyMatch(child -> child.path().indexOf('.', parent.path().length() + 1) > 0);
        List<String> path = flat ? List.of(rest) : List.of(rest.split("\\.", -1));
        return switch (parent.kind()) {
            case BRACED_MAPPING -> addInBraces(text, parent, path, value);
            case BLOCK_MAPPING, EMPTY -> addToBlock(text, parent, path, value);
            case SCALAR, LIST ->
                throw new FormatException(key + " cannot be added: "
                        + (parent.path().isEmpty() ? "the file" : parent.path()) + " is not a mapping");
        };
    }

    @Override
    public String unset(String text, String key) {
        Node root = parse(text);
        Optional<Node> existing = find(root, key);
        if (existing.isEmpty() || key.isEmpty()) {
            return text;
        }
        Node node = requireScalar(existing.get());
        Node parent = root.flatten()
                .filter(n -> n.children().contains(node))
                .findFirst()
                .orElseThrow();
        return unset(
                switch (parent.kind()) {
                    case BLOCK_MAPPING -> Lines.remove(text, node.start(), node.valueEnd());
                    case BRACED_MAPPING -> removeFromBraces(text, parent, node);
                    default -> throw new FormatException(key + " is an item of a list, which cannot be removed");
                },
                key);
    }

    private String addInBraces(String text, Node parent, List<String> path, String value) {
        String member = scalar(value, "", true);
        for (int i = path.size() - 1; i >= 0; i--) {
            member = key(path.get(i)) + ": " + (i == path.size() - 1 ? member : "{" + member + "}");
        }
        if (parent.children().isEmpty()) {
            return Lines.splice(text, parent.valueStart() + 1, parent.valueStart() + 1, member);
        }
        Node last = parent.lastChild();
        boolean ownLine =
                text.substring(Lines.start(text, last.start()), last.start()).isBlank();
        String gap = ownLine ? Lines.separator(text) + Lines.indentation(text, last.start()) : " ";
        return Lines.splice(text, last.valueEnd(), last.valueEnd(), "," + gap + member);
    }

    private static String removeFromBraces(String text, Node parent, Node node) {
        List<Node> siblings = parent.children();
        int index = siblings.indexOf(node);
        if (siblings.size() == 1) {
            return Lines.splice(text, parent.valueStart() + 1, parent.valueEnd() - 1, "");
        }
        return index + 1 < siblings.size()
                ? Lines.splice(text, node.start(), siblings.get(index + 1).start(), "")
                : Lines.splice(text, siblings.get(index - 1).valueEnd(), node.valueEnd(), "");
    }

    private static Optional<Node> find(Node root, String key) {
        return root.flatten().filter(node -> node.path().equals(key)).reduce((first, second) -> second);
    }

    private static Node parentOf(Node root, String key) {
        return root.flatten()
                .filter(node -> key.startsWith(node.path() + "."))
                .max(Comparator.comparingInt(node -> node.path().length()))
                .orElse(root);
    }

    private static Node requireScalar(Node node) {
        if (node.kind() != Kind.SCALAR && node.kind() != Kind.EMPTY) {
            throw new FormatException(node.path() + " holds several values; name one of them with a dotted path");
        }
        return node;
    }

    /** Double-quotes a string, using only escapes that are valid in JSON, YAML and TOML alike. */
    static String doubleQuoted(String value) {
        String escaped = new String(JsonStringEncoder.getInstance().quoteAsString(value));
        StringBuilder quoted = new StringBuilder("\"");
        escaped.chars().forEach(c -> {
            boolean unprintable = (c >= 0x7f && c <= 0x9f) || c == 0x2028 || c == 0x2029 || c == 0xfeff || c >= 0xfffe;
            quoted.append(unprintable ? "\\u%04X".formatted(c) : Character.toString((char) c));
        });
        return quoted.append('"').toString();
    }

    /** A node of a JSON or YAML document: its dotted path, and the character offsets of its key and its value. */
    record Node(String path, Kind kind, String value, int start, int valueStart, int valueEnd, List<Node> children) {
        static final int MAX_DEPTH = 64;

        enum Kind {
            SCALAR,
            /** A YAML key with nothing after it, which can become a scalar or a mapping. */
            EMPTY,
            BLOCK_MAPPING,
            BRACED_MAPPING,
            LIST
        }

        static String join(String parent, String key) {
            return parent.isEmpty() ? key : parent + "." + key;
        }

        Stream<Node> flatten() {
            return Stream.concat(Stream.of(this), children.stream().flatMap(Node::flatten));
        }

        Node lastChild() {
            return children.get(children.size() - 1);
        }
    }
}
