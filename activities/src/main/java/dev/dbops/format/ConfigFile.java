package dev.dbops.format;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The text of a configuration file. The result of each edit is parsed again, and refused unless exactly that one
 * setting changed, to exactly the given value. So a value can never inject a second setting.
 */
public final class ConfigFile {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final Syntax syntax;
    private final String mark;
    private final String body;
    private final Map<String, String> settings;

    private ConfigFile(Syntax syntax, String mark, String body) {
        this.syntax = syntax;
        this.mark = mark;
        this.body = body;
        this.settings = syntax.format.read(body);
    }

    public static ConfigFile parse(Syntax syntax, String text) {
        String mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
        return new ConfigFile(syntax, mark, text.substring(mark.length()));
    }

    public String text() {
        return mark + body;
    }

    /** Returns every setting in file order, keyed by its {@link #identify canonical name}. */
    public Map<String, String> settings() {
        return Collections.unmodifiableMap(settings);
    }

    /** Returns the canonical form of a key, such as {@code work_mem} for {@code Work_Mem}. */
    public String identify(String key) {
        return syntax.format.identify(body, key);
    }

    /** Returns whether the setting can appear on several lines that all apply, like MySQL's replicate-do-db. Its values are joined with newlines. */
    public boolean repeats(String key) {
        return syntax.format.repeats(body, key);
    }

    /** Splits a key and value into the settings that they define. Only Redis' client-output-buffer-limit can define more than one. */
    public List<Map.Entry<String, String>> parts(String key, String value) {
        return syntax.format.parts(key, value);
    }

    public Optional<String> get(String key) {
        return Optional.ofNullable(settings.get(identify(key)));
    }

    public ConfigFile with(String key, String value) {
        if (value.indexOf('\0') >= 0) {
            throw new FormatException("the value of " + key + " contains a NUL character");
        }
        String wanted = syntax.format.normalize(key, value);
        if (wanted.equals(settings.get(identify(key)))) {
            return this;
        }
        Map<String, String> expected = new HashMap<>(settings);
        expected.put(identify(key), wanted);
        return checked(syntax.format.set(body, key, value), expected, key + " cannot be given this value");
    }

    public ConfigFile without(String key) {
        Map<String, String> expected = new HashMap<>(settings);
        expected.remove(identify(key));
        return checked(syntax.format.unset(body, key), expected, key + " cannot be removed");
    }

    private ConfigFile checked(String edited, Map<String, String> expected, String complaint) {
        FormatException refusal = new FormatException(complaint + " in this " + syntax
                + " file without affecting other settings; replace the whole file with --from-file");
        ConfigFile result;
        try {
            result = new ConfigFile(syntax, mark, edited);
        } catch (FormatException unreadable) {
            throw refusal;
        }
        if (!result.settings.equals(expected)) {
            throw refusal;
        }
        return result;
    }
}
