package dev.dbops.engine.sentinel;

import dev.dbops.format.ConfigFile;
import dev.dbops.format.FormatException;
import dev.dbops.format.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One Redis setting, from a line of a configuration file or from a command-line flag.
 *
 * @param key the setting's name, plus its first argument if the setting can repeat, as in "user app"
 * @param value null if it is only known when the server starts
 * @param line the text as Redis would read it, which may hold a secret
 * @param place where it is set, for messages
 * @param certain false if a startup script may or may not apply it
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
            Map<String, String> parsed = ConfigFile.parse(Syntax.REDIS, line).settings();
            if (!parsed.isEmpty()) {
                String key = parsed.keySet().iterator().next();
                // We do not decode hex escapes the way Redis does, so treat a value that has one as unknown.
                String value = line.contains("\\x") ? null : parsed.get(key);
                return new Directive(RedisValues.canonical(key), value, line, place, certain);
            }
        } catch (FormatException unbalancedQuotes) {
            // Keep the malformed line with an empty key, so that Redis' own parser reports it later.
        }
        return new Directive("", "", line, place, certain);
    }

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
