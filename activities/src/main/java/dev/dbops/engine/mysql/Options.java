package dev.dbops.engine.mysql;

import dev.dbops.configuration.PodExec;
import dev.dbops.engine.Scripts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The options that mysqld would have at its next start, as its own parser reads them. The values may be secrets.
 *
 * @param files the last value of each option in the option files, by its name with underscores
 * @param flags the options on the running server's command line
 * @param variables the current values of the variables in {@code WATCHED}, and their SET PERSIST values under "persisted.NAME"
 * @param output the parser's output
 * @param known the names of all the options that mysqld supports; empty unless read with {@code Depth.LIST}
 */
record Options(
        Map<String, String> files,
        Map<String, String> flags,
        Map<String, String> variables,
        boolean valid,
        List<String> output,
        Set<String> known) {
    static final String BOOTSTRAP = "group_replication_bootstrap_group";

    /** The settings without which a new member cannot find its replication group. */
    static final List<String> OF_GROUP =
            List.of("group_replication_group_name", "group_replication_local_address", "group_replication_group_seeds");

    private static final String SCRIPT = Scripts.read(Options.class, "next-start.sh");
    private static final String WATCHED = Stream.of(Server.DIRECTORIES, OF_GROUP, WriteBlock.NAMES, List.of(BOOTSTRAP))
            .flatMap(List::stream)
            .map(name -> "'" + name + "'")
            .collect(Collectors.joining(", "));
    private static final Pattern OPTION = Pattern.compile("--([\\w.-]+)(?:=(.*))?");
    private static final Pattern BETWEEN_OPTIONS = Pattern.compile(" (?=--[\\w.-]+(=| |$))");
    private static final Pattern SWITCHED = Pattern.compile("(skip|disable|enable)_(.+)");

    /** Matches mysqld's errors about invalid options, as opposed to failures that are caused by its environment. */
    private static final Pattern OPTION_ERROR =
            Pattern.compile("\\[ERROR].*(unknown (variable|option)|Error while setting value"
                    + "|Unknown (suffix|character set|collation)|requires an argument|Too many arguments|without preceding group"
                    + "|Wrong group definition|is not valid for CHARACTER SET)");

    /** How much next-start.sh does: read the options, also validate them, or also list all that exist. */
    enum Depth {
        READ,
        VALIDATE,
        LIST
    }

    /**
     * Runs mysqld's option parser in the member's container.
     *
     * @param texts file contents, by path, to use instead of the member's own files
     * @param required the paths in {@code texts} to read even if no other file includes them
     */
    static Options read(PodExec member, Depth depth, Map<String, String> texts, List<String> required) {
        String variables =
                "watched=" + Scripts.quote(WATCHED) + " required=" + Scripts.quote(String.join(" ", required));
        String script = variables + "\n" + Client.LOGIN + SCRIPT;
        return of(member.withFiles(texts, script, List.of(depth.name().toLowerCase(Locale.ROOT))));
    }

    static Options of(String printed) {
        Map<String, String> files = new HashMap<>();
        Map<String, String> flags = new HashMap<>();
        Map<String, String> variables = new HashMap<>();
        List<String> output = new ArrayList<>();
        Set<String> known = new HashSet<>();
        List<String> words = new ArrayList<>();
        boolean valid = true;
        for (String line : printed.lines().toList()) {
            String text = line.substring(line.indexOf('\t') + 1);
            switch (line.substring(0, Math.max(0, line.indexOf('\t')))) {
                case "given" -> BETWEEN_OPTIONS.splitAsStream(text.strip()).forEach(word -> add(files, word));
                case "flag" -> words.add(text);
                case "variable" -> variables.put(text.replaceFirst("\t.*", ""), text.replaceFirst("^[^\t]*\t?", ""));
                case "exit" -> valid = text.equals("0");
                case "said" -> output.add(text);
                case "option" -> known.add(text.replace('-', '_'));
                default -> {}
            }
        }
        for (int at = 0; at < words.size(); at++) {
            boolean valueFollows = at + 1 < words.size()
                    && !words.get(at).contains("=")
                    && !words.get(at + 1).startsWith("-");
            add(flags, words.get(at) + (valueFollows ? "=" + words.get(at + 1) : ""));
        }
        return new Options(files, flags, variables, valid, output, known);
    }

    /** Adds an option to the map. --skip-x is stored both as x=OFF and as skip_x, because "skip" may be part of the name, as in skip_name_resolve. */
    private static void add(Map<String, String> options, String word) {
        Matcher option = OPTION.matcher(word);
        if (option.matches()) {
            String name =
                    option.group(1).toLowerCase(Locale.ROOT).replace('-', '_').replaceFirst("^loose_", "");
            options.put(name, option.group(2) == null ? "" : option.group(2));
            Matcher switched = SWITCHED.matcher(name);
            if (switched.matches()) {
                options.put(switched.group(2), switched.group(1).equals("enable") ? "ON" : "OFF");
            }
        }
    }

    Optional<String> running(String name) {
        return Optional.ofNullable(variables.get(name));
    }

    Optional<String> persisted(String name) {
        return running("persisted." + name);
    }

    Optional<String> given(String name) {
        return Optional.ofNullable(flags.getOrDefault(name, files.get(name)));
    }

    /** Returns an option's value at mysqld's next start, or empty if the default would apply. */
    Optional<String> next(String name) {
        return persisted(name).or(() -> given(name));
    }

    /** Returns where the option is set, such as "its command line", for use in a message. */
    String placeOf(String name) {
        return persisted(name).isPresent()
                ? "its persisted variables"
                : flags.containsKey(name) ? "its command line" : "its option files";
    }

    /** Returns mysqld's unredacted error line if an invalid option would stop it from starting. */
    Optional<String> optionError() {
        return output.stream().filter(OPTION_ERROR.asPredicate()).findFirst();
    }

    boolean takes(String name) {
        Matcher switched = SWITCHED.matcher(name);
        return known.contains(name) || (switched.matches() && known.contains(switched.group(2)));
    }

    Options withoutFlag(String name) {
        Map<String, String> rest = new HashMap<>(flags);
        rest.remove(name);
        return new Options(files, rest, variables, valid, output, known);
    }

    @Override
    public String toString() {
        return "the options " + files.keySet();
    }
}
