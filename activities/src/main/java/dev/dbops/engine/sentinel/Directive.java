package dev.dbops.engine.sentinel;

import dev.dbops.format.ConfigFile;
import dev.dbops.format.FormatException;
import dev.dbops.format.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One line of a configuration file, or one flag.
 *
 * @param key the setting's identity, with its subject where it has one, as in "user app"
 * @param value null where it is only known when the server starts
 * @param line as Redis would read it. It may hold a secret.
 * @param place completes "in ..."
 * @param certain false where a script may or may not apply it
 */
record Directive(String key, @Nullable String value, String line, String place, boolean certain) {

    static List<Directive> inFile(String path, String text, boolean certain) {
        List<Directive> found = new ArrayList<>();
        List<String> lines = text.lines().map(String::strip).toList();
        for (int index = 0; index < lines.size(); index++) {
            if (!lines.get(index).isEmpty() && !lines.get(index).startsWith("#")) {
                found.add(of(lines.get(index), "line " + (index + 1) + " of " + path, certain));
            }
        }
        return found;
    }

    static Directive of(String line, String place, boolean certain) {
        try {
            return ConfigFile.parse(Syntax.REDIS, line).settings().entrySet().stream()
                    .map((Map.Entry<String, String> setting) -> new Directive(
                            RedisValues.canonical(setting.getKey()),
                            // Escaped bytes are not decoded as Redis would print them.
                            line.contains("\\x") ? null : setting.getValue(),
                            line,
                            place,
                            certain))
                    .findFirst()
                    .orElse(new Directive("", "", line, place, certain));
        } catch (FormatException unbalanced) {
            return new Directive("", "", line, place, certain);
        }
    }

    /** The first word of the key. */
    String name() {
        return key.split(" ", 2)[0];
    }

    String subject() {
        return key.substring(Math.min(key.length(), name().length() + 1));
    }

    Directive unknown() {
        return new Directive(key, null, line, place, false);
    }

    Directive uncertain() {
        return new Directive(key, value, line, place, false);
    }

    @Override
    public String toString() {
        return name() + " in " + place;
    }
}
