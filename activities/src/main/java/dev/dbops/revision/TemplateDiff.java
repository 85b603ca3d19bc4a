package dev.dbops.revision;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists the fields in which two pod templates differ. Shows text values only for images and resources, since env and args may hold secrets. */
final class TemplateDiff {
    private static final Pattern PUBLIC =
            Pattern.compile("spec\\.(containers|initContainers)\\[[^]]+]\\.(image|imagePullPolicy|resources\\..*)");

    private TemplateDiff() {}

    /** Returns one line for each difference between two pod templates. Image changes come first, as the likeliest cause of a failure. */
    static List<String> between(JsonNode before, JsonNode after) {
        List<String> lines = new ArrayList<>();
        compare("", before, after, lines);
        lines.sort(Comparator.comparing(line -> !line.contains("].image: ")));
        return lines;
    }

    private static void compare(String path, JsonNode before, JsonNode after, List<String> lines) {
        if (before.equals(after)) {
            return;
        }
        int found = lines.size();
        boolean wholeItem = path.endsWith("]") && (before.isMissingNode() || after.isMissingNode());
        if (!wholeItem) {
            Map<String, JsonNode> old = parts(path, before);
            Map<String, JsonNode> now = parts(path, after);
            JsonNode missing = MissingNode.getInstance();
            for (String part : Sets.union(old.keySet(), now.keySet())) {
                compare(part, old.getOrDefault(part, missing), now.getOrDefault(part, missing), lines);
            }
        }
        if (lines.size() == found) {
            lines.add(path + ": " + describe(path, before, after));
        }
    }

    /** Returns a JSON node's children, keyed by path: an object's fields, or an array's items if they all have distinct names. */
    private static Map<String, JsonNode> parts(String path, JsonNode node) {
        Map<String, JsonNode> parts = new LinkedHashMap<>();
        node.forEachEntry((key, value) -> parts.put(path.isEmpty() ? key : path + "." + key, value));
        if (node.isArray() && node.valueStream().allMatch(item -> item.has("name"))) {
            node.forEach(item -> parts.put(path + "[" + item.get("name").asText() + "]", item));
        }
        return parts.size() == node.size() ? parts : Map.of();
    }

    private static String describe(String path, JsonNode before, JsonNode after) {
        boolean shown = Stream.of(before, after)
                .allMatch(value -> !value.isContainerNode()
                        && (!value.isTextual() || PUBLIC.matcher(path).matches()));
        if (shown) {
            return before.asText("none") + " -> " + after.asText("none");
        }
        return before.isMissingNode() ? "added" : after.isMissingNode() ? "removed" : "changed";
    }
}
