package dev.dbops.reconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.sealing.Sealed;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The requested changes to one configuration file. If both content and settings are given, the settings are applied to the new content.
 *
 * @param component the component that has the file, or null for the components that the request targets
 * @param configMap the name of the ConfigMap or Secret, or a suffix of it that follows a dash; needed only if two of them have a
 *     file of this name
 * @param file the file's name, or null for the database's main (or only) configuration file
 * @param content the whole new file, or null
 */
public record FileChange(
        @Nullable String component,
        @Nullable String configMap,
        @Nullable String file,
        Map<String, String> set,
        List<String> unset,
        Map<String, SecretField> setFromSecret,
        @Nullable String content) {

    public FileChange {
        set = copy(set);
        setFromSecret = copy(setFromSecret);
        unset = unset == null ? List.of() : unset.stream().toList();
        if (component != null) {
            Names.require("component", component);
        }
        if (configMap != null) {
            Names.require("ConfigMap", configMap);
        }
        if (file != null) {
            requireKey("file", file);
        }
        requireEachOnce(Iterables.concat(set.keySet(), unset, setFromSecret.keySet()));
        set.forEach((key, value) -> {
            if (Sensitive.isPassword(key, value)) {
                throw new Refusal(key
                        + " holds a password, which must not appear on a command line or in a manifest; put it in a Secret and use"
                        + " --set-from-secret " + key + "=SECRET/FIELD");
            }
        });
    }

    public static FileChange setting(Map<String, String> values) {
        return new FileChange(null, null, null, values, List.of(), Map.of(), null);
    }

    public static FileChange replacing(String file, String content) {
        return new FileChange(null, null, file, Map.of(), List.of(), Map.of(), content);
    }

    public FileChange in(@Nullable String configMap, @Nullable String file) {
        return new FileChange(component, configMap, file, set, unset, setFromSecret, content);
    }

    /** Returns the names of the settings that this change sets or unsets. */
    public List<String> keys() {
        return ImmutableList.copyOf(Iterables.concat(set.keySet(), setFromSecret.keySet(), unset));
    }

    /** Returns a copy in which {@code change} has encrypted or decrypted each setting value that may be secret (in key order), then the file content. */
    public FileChange withFreeText(UnaryOperator<String> change) {
        Map<String, String> values = new LinkedHashMap<>(set);
        new TreeMap<>(set)
                .forEach((key, value) -> values.put(key, isFreeText(key, value) ? change.apply(value) : value));
        String text = content == null ? null : change.apply(content);
        return new FileChange(component, configMap, file, values, unset, setFromSecret, text);
    }

    /** Returns whether any text that may be secret is unencrypted, as in a request sent through the API or by an older dbops command line. */
    boolean hasReadableText() {
        return (content != null && Sealed.parse(content).isEmpty())
                || set.entrySet().stream()
                        .anyMatch(entry -> isFreeText(entry.getKey(), entry.getValue())
                                && Sealed.parse(entry.getValue()).isEmpty());
    }

    private static boolean isFreeText(String key, String value) {
        return !value.isEmpty() && (!Harmless.value(value) || Sensitive.mayBeSecret(key, value));
    }

    long bytes() {
        return Stream.of(keys().stream(), set.values().stream(), Stream.ofNullable(content))
                .flatMap(texts -> texts)
                .mapToLong(text ->
                        Sealed.parse(text).map(Sealed::leastBytes).orElseGet(() -> (long) text.getBytes(UTF_8).length))
                .sum();
    }

    static void requireKey(String what, @Nullable String name) {
        if (name == null || !name.matches("[-._a-zA-Z0-9]{1,253}")) {
            throw new Refusal("'" + name + "' is not a valid " + what + " name; use letters, digits, '-', '_' and '.'");
        }
    }

    private static void requireEachOnce(Iterable<String> keys) {
        Set<String> seen = new HashSet<>();
        for (String key : keys) {
            if (key == null || !key.matches("[^\\p{Cntrl}\\s](\\P{Cntrl}{0,254}[^\\p{Cntrl}\\s])?")) {
                throw new Refusal("a setting's name must be 1 to 256 characters on one line, with no space around it");
            }
            if (!seen.add(key)) {
                throw new Refusal(key + " is named more than once");
            }
        }
    }

    private static <V> Map<String, V> copy(@Nullable Map<String, V> map) {
        Map<String, V> copy = map == null ? new LinkedHashMap<>() : new LinkedHashMap<>(map);
        if (copy.containsValue(null)) {
            throw new Refusal(
                    "a setting in the request has a null value; to remove a setting, list it in the 'unset' field instead");
        }
        return Collections.unmodifiableMap(copy);
    }
}
