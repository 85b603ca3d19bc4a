package dev.dbops.format;

import dev.dbops.format.TreeFormat.Node.Kind;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Edits a single YAML document. SnakeYAML only builds a node tree, so a tag in the file can never instantiate a Java class. */
final class YamlFormat extends TreeFormat {
    @Override
    Node parse(String text) {
        LoaderOptions options = new LoaderOptions();
        options.setNestingDepthLimit(Node.MAX_DEPTH);
        try {
            var root = new Yaml(options).compose(new StringReader(text));
            return root == null
                    ? new Node("", Kind.EMPTY, "", 0, 0, 0, List.of())
                    : new Walk(text).node(root, "", 0, 0);
        } catch (MarkedYAMLException invalid) {
            Mark mark = invalid.getProblemMark();
            throw new FormatException((mark == null ? "the file" : "line " + (mark.getLine() + 1))
                    + " is not valid in a single YAML document");
        } catch (YAMLException invalid) {
            throw new FormatException("the YAML holds a control character, or is too large or too deeply nested");
        }
    }

    private static final class Walk {
        /** A limit on the size of the parsed tree, because YAML aliases can expand a small file enormously. */
        private static final int MAX_NODES = 200_000;

        private final String text;
        private final boolean hasSurrogates;
        private int nodes;

        Walk(String text) {
            this.text = text;
            this.hasSurrogates = text.codePointCount(0, text.length()) != text.length();
        }

        Node node(org.yaml.snakeyaml.nodes.Node yaml, String path, int start, int depth) {
            if (++nodes > MAX_NODES || depth > Node.MAX_DEPTH) {
                throw new FormatException(
                        "the YAML's aliases expand too far: the result is too large or too deeply nested");
            }
            int from = offset(yaml.getStartMark());
            int to = offset(yaml.getEndMark());
            List<Node> children = new ArrayList<>();
            if (yaml instanceof MappingNode mapping) {
                for (NodeTuple tuple : mapping.getValue()) {
                    String name = tuple.getKeyNode() instanceof ScalarNode key ? key.getValue() : "?";
                    int keyStart = offset(tuple.getKeyNode().getStartMark());
                    children.add(node(tuple.getValueNode(), Node.join(path, name), keyStart, depth + 1));
                }
                boolean braced = mapping.getFlowStyle() == FlowStyle.FLOW;
                Kind kind = braced ? Kind.BRACED_MAPPING : Kind.BLOCK_MAPPING;
                return new Node(path, kind, "", start, from, braced ? to : end(children, from), children);
            }
            if (yaml instanceof SequenceNode list) {
                for (var item : list.getValue()) {
                    children.add(
                            node(item, Node.join(path, "" + children.size()), offset(item.getStartMark()), depth + 1));
                }
                int end = list.getFlowStyle() == FlowStyle.FLOW ? to : end(children, from);
                return new Node(path, Kind.LIST, "", start, from, end, children);
            }
            // Trim trailing whitespace, because SnakeYAML counts the blank lines after a block scalar as part of it.
            int end = from + text.substring(from, to).stripTrailing().length();
            Kind kind = from == end ? Kind.EMPTY : Kind.SCALAR;
            return new Node(path, kind, ((ScalarNode) yaml).getValue(), start, from, end, List.of());
        }

        /** Returns the offset at which the last child ends. SnakeYAML's end mark would include trailing comments, and an alias has its anchor's position. */
        private static int end(List<Node> children, int from) {
            return children.stream()
                    .mapToInt(c -> Math.max(c.start(), c.valueEnd()))
                    .max()
                    .orElse(from);
        }

        private int offset(Mark mark) {
            return hasSurrogates ? text.offsetByCodePoints(0, mark.getIndex()) : mark.getIndex();
        }
    }

    @Override
    String scalar(String value, String old, boolean braced) {
        if (old.startsWith("'") && value.matches("[\\p{Print}\\p{L}]*")) {
            return "'" + value.replace("'", "''") + "'";
        }
        String inner = braced ? "[\\p{L}\\w./+=@-]" : "[\\p{L}\\w./+=@,%*-]|:(?=\\w|/)| (?=\\w)";
        boolean plain = value.matches("(?:[\\p{L}\\w/]|[-+.]\\w)(?:" + inner + ")*+");
        return plain && !old.startsWith("\"") && !old.startsWith("'") ? value : doubleQuoted(value);
    }

    @Override
    String key(String name) {
        return scalar(name, "", true);
    }

    @Override
    String addToBlock(String text, Node parent, List<String> path, String value) {
        String step = " ".repeat(indentStep(text));
        boolean emptyFile = parent.kind() == Kind.EMPTY && parent.path().isEmpty();
        String indent = parent.kind() == Kind.EMPTY
                ? (emptyFile ? "" : " ".repeat(column(text, parent)) + step)
                : " ".repeat(column(text, parent.lastChild()));
        List<String> lines = new ArrayList<>();
        for (String name : path) {
            lines.add(indent + step.repeat(lines.size()) + key(name) + ":");
        }
        String block = String.join(Lines.separator(text), lines) + " " + scalar(value, "", false);
        return emptyFile ? Lines.append(text, block) : Lines.insertAfter(text, parent.valueEnd(), block);
    }

    private int indentStep(String text) {
        return parse(text).children().stream()
                .filter(node -> node.kind() == Kind.BLOCK_MAPPING)
                .map(node -> column(text, node.lastChild()) - column(text, node))
                .filter(step -> step > 0)
                .findFirst()
                .orElse(2);
    }

    private static int column(String text, Node node) {
        return node.start() - Lines.start(text, node.start());
    }
}
