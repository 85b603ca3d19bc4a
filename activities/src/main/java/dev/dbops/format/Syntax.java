package dev.dbops.format;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The configuration file formats in which dbops can edit single settings, each with a regex for the file names that use it. */
public enum Syntax {
    POSTGRESQL("postgres.*\\.conf", new PostgresFormat()),
    REDIS(".*(redis|valkey|sentinel).*\\.conf", new RedisFormat()),
    MYSQL(".*\\.cnf|my\\.ini", new IniFormat(true)),
    INI(".*\\.ini", new IniFormat(false)),
    PROPERTIES(".*\\.properties|zoo\\.cfg", new PropertiesFormat()),
    DOTENV(".*\\.env|\\.env\\..*", new DotenvFormat()),
    YAML(".*\\.ya?ml|mongo[ds]\\.conf", new YamlFormat()),
    JSON(".*\\.json", new JsonFormat()),
    TOML(".*\\.toml", new TomlFormat());

    private final Pattern names;

    @SuppressWarnings("ImmutableEnumChecker") // Format implementations are immutable.
    final Format format;

    Syntax(String names, Format format) {
        this.names = Pattern.compile(names);
        this.format = format;
    }

    public static Optional<Syntax> ofFile(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(syntax -> syntax.names.matcher(lower).matches())
                .findFirst();
    }

    /** Guesses the format of an ambiguous file name, as a last resort: mongodb.conf is usually YAML, but old versions used "key = value". */
    public static Optional<Syntax> usualFor(String name) {
        return name.equalsIgnoreCase("mongodb.conf") ? Optional.of(YAML) : Optional.empty();
    }

    public static Optional<Syntax> named(String name) {
        return Arrays.stream(values())
                .filter(syntax -> syntax.name().equalsIgnoreCase(name))
                .findFirst();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
