package dev.dbops.format;

import java.util.List;
import java.util.stream.Stream;

/** A value in a nested file: its dotted path, where its key starts, and where the value is written. */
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
