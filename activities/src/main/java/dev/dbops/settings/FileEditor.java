package dev.dbops.settings;

import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Refusal;
import dev.dbops.format.ConfigFile;
import dev.dbops.format.FormatException;
import dev.dbops.format.Syntax;
import dev.dbops.reconfigure.Effect;
import dev.dbops.reconfigure.Sensitive;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the requested changes to one file, and produces a diff per setting and the file's new text. */
final class FileEditor {
    private record Asked(String spelling, @Nullable String value) {}

    private final @Nullable FileRef ref;
    private final @Nullable Syntax syntax;
    private final String stored;
    private final Set<String> secretKeys;
    private final Map<String, Asked> asked = new LinkedHashMap<>();
    private @Nullable String content;

    /** Starts editing a file. {@code ref} is null for settings that the database stores itself, as Patroni does in its DCS. */
    FileEditor(@Nullable FileRef ref, @Nullable Syntax syntax, String stored, Set<String> secretKeys) {
        this.ref = ref;
        this.syntax = syntax;
        this.stored = stored;
        this.secretKeys = secretKeys;
    }

    void replace(String newContent) {
        if (content != null || !asked.isEmpty()) {
            throw new Refusal(
                    ref
                            + " is replaced after another change to it in the same request; put the replacement first, and give it only once");
        }
        content = newContent;
    }

    /** Sets a setting, or removes it if the value is null. */
    void set(String key, @Nullable String value, boolean secret) {
        if (value == null) {
            ask(key, null, secret);
        } else {
            base().parts(key, value).forEach(part -> ask(part.getKey(), part.getValue(), secret));
        }
    }

    private void ask(String key, @Nullable String value, boolean secret) {
        String identity = base().identify(key);
        Asked earlier = asked.get(identity);
        if (earlier == null) {
            asked.put(identity, new Asked(key, value));
        } else if (earlier.value() != null && value != null && base().repeats(key)) {
            asked.put(identity, new Asked(earlier.spelling(), earlier.value() + "\n" + value));
        } else {
            throw new Refusal(
                    identity + " is named more than once in the request; set or unset each setting only once");
        }
        if (secret) {
            secretKeys.add(identity);
        }
    }

    List<SettingDiff> edits() {
        Optional<ConfigFile> before = content == null ? Optional.of(base()) : readable(stored);
        if (ref != null && content != null && before.isEmpty()) {
            return List.of(SettingDiff.ofWholeFile(ref, !text(asked.keySet()).equals(stored)));
        }
        Map<String, String> old = before.orElseThrow().settings();
        String text = text(asked.keySet());
        Map<String, String> next = parse(text).settings();
        Set<String> keys = new LinkedHashSet<>(asked.keySet());
        keys.addAll(next.keySet());
        keys.addAll(old.keySet());
        List<SettingDiff> edits = new ArrayList<>();
        for (String key : keys) {
            boolean secret = secretKeys.contains(key)
                    || Sensitive.mayBeSecret(key, old.get(key))
                    || Sensitive.mayBeSecret(key, next.get(key));
            SettingDiff edit =
                    new SettingDiff(ref, key, old.get(key), next.get(key), null, secret, Effect.UNKNOWN, List.of());
            if (edit.changes() || asked.containsKey(key)) {
                edits.add(edit);
            }
        }
        return edits.isEmpty() && ref != null && text.equals(stored)
                ? List.of(SettingDiff.ofWholeFile(ref, false))
                : edits;
    }

    /** Returns whether the setting is being removed only because the replacement file (--from-file) omits it, and not by an explicit --unset. */
    boolean onlyAbsentFromContent(SettingDiff edit) {
        return edit.after() == null && !asked.containsKey(edit.key());
    }

    /** Returns the file's old and new text, leaving out changes that go to the database instead (as to Patroni's DCS). Null if there is no file. */
    @Nullable
    FileDiff result(List<SettingDiff> examined) {
        if (ref == null) {
            return null;
        }
        List<SettingDiff> inFile =
                examined.stream().filter(edit -> ref.equals(edit.file())).toList();
        boolean whole = inFile.stream().anyMatch(SettingDiff::wholeFile);
        Set<String> keys = new HashSet<>(asked.keySet());
        keys.removeIf(
                key -> !whole && inFile.stream().noneMatch(edit -> edit.key().equals(key)));
        return new FileDiff(ref, whole ? null : syntax, stored, text(keys), null);
    }

    /** Returns the settings as the user typed them, for a Kubernetes operator. Empty if the request has --unset, --from-file or a multi-line (repeated) option. */
    Map<String, String> parameters() {
        Map<String, String> parameters = new LinkedHashMap<>();
        for (Asked one : asked.values()) {
            if (content != null || one.value() == null || base().repeats(one.spelling())) {
                return Map.of();
            }
            parameters.put(one.spelling(), one.value());
        }
        return parameters;
    }

    private String text(Set<String> keys) {
        if (content != null && syntax == null && keys.isEmpty()) {
            return content;
        }
        ConfigFile file = base();
        for (Map.Entry<String, Asked> entry : asked.entrySet()) {
            Asked one = entry.getValue();
            if (keys.contains(entry.getKey())) {
                file = one.value() == null ? file.without(one.spelling()) : file.with(one.spelling(), one.value());
            }
        }
        return file.text();
    }

    private ConfigFile base() {
        return parse(content != null ? content : stored);
    }

    private ConfigFile parse(String text) {
        if (syntax == null) {
            throw new Refusal("the format of " + ref + " is unknown; replace it whole with --from-file, or annotate"
                    + " the workload with " + ComponentConfig.FORMAT + ", one of " + List.of(Syntax.values()));
        }
        try {
            return ConfigFile.parse(syntax, text);
        } catch (FormatException unreadable) {
            throw new Refusal((content != null ? "the content given for " : "") + ref + " cannot be read: "
                    + unreadable.getMessage());
        }
    }

    private Optional<ConfigFile> readable(String text) {
        try {
            return syntax == null ? Optional.empty() : Optional.of(ConfigFile.parse(syntax, text));
        } catch (FormatException unreadable) {
            return Optional.empty();
        }
    }
}
