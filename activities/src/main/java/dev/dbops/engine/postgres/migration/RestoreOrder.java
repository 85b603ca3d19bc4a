package dev.dbops.engine.postgres.migration;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a schema's dump into runs of pg_restore. Creating a table, an index or a view can evaluate its expressions, so what an ordinary
 * role owns is restored with that role's rights alone.
 *
 * @param beforeRows the runs that create the tables
 * @param afterRows the runs that build the indexes and constraints, and last those that grant privileges
 */
record RestoreOrder(List<Run> beforeRows, List<Run> afterRows) {
    private static final Pattern LINE = Pattern.compile("(\\d+); (\\d+) \\d+ (.*)", Pattern.DOTALL);
    private static final Pattern OWN =
            Pattern.compile("(TRIGGER .*|(EVENT TRIGGER|PUBLICATION) -) dbops_migrate(_start|_drop|_end)? .*");
    private static final String DEFAULT_ACL_CATALOG = "826";

    /** The kinds of entry that come last. An event trigger must not fire during the restore, and privileges must not get in its way. */
    private static final Pattern LAST =
            Pattern.compile("(ACL|COMMENT|SECURITY LABEL|EVENT TRIGGER|SEQUENCE OWNED BY) .*", Pattern.DOTALL);

    /** The kinds of entry that evaluate nothing, and that an owner may be unable to create. */
    private static final Pattern INERT = Pattern.compile(
            "(SCHEMA|TYPE|SHELL TYPE|COLLATION|CONVERSION|OPERATOR|TEXT SEARCH|SERVER|FOREIGN DATA WRAPPER"
                    + "|USER MAPPING|PUBLICATION|PROCEDURAL LANGUAGE) .*",
            Pattern.DOTALL);

    /**
     * Entries that are restored together.
     *
     * @param owner the role whose rights restore them, or null for the superuser
     */
    record Run(@Nullable String owner, List<Integer> entries) {}

    /** {@code text} is the kind, the schema, the name and the owner, with nothing but spaces between them. */
    private record Entry(int id, String catalog, String text) {
        boolean last() {
            return catalog.equals(DEFAULT_ACL_CATALOG) || LAST.matcher(text).matches();
        }
    }

    /**
     * Reads what the function "list" in copy.sh prints.
     *
     * @param ordinaryRoles the roles that are no superusers
     */
    static RestoreOrder of(String listing, List<String> ordinaryRoles) {
        Set<String> present = section(listing, "own").stream().map(Entry::text).collect(Collectors.toSet());
        Predicate<Entry> wanted =
                entry -> !OWN.matcher(entry.text()).matches() && (entry.last() || !present.contains(entry.text()));
        List<Entry> before =
                section(listing, "pre-data").stream().filter(wanted).toList();
        List<Entry> after =
                section(listing, "post-data").stream().filter(wanted).toList();
        List<Run> afterRows = runs(after, ordinaryRoles);
        List<Integer> last = Stream.concat(before.stream(), after.stream())
                .filter(Entry::last)
                .map(Entry::id)
                .toList();
        if (!last.isEmpty()) {
            afterRows.add(new Run(null, last));
        }
        return new RestoreOrder(runs(before, ordinaryRoles), afterRows);
    }

    private static List<Run> runs(List<Entry> entries, List<String> ordinaryRoles) {
        List<Run> runs = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.last()) {
                continue;
            }
            // Names may contain spaces, so the owner is the longest that fits.
            String owner = INERT.matcher(entry.text()).matches()
                    ? null
                    : ordinaryRoles.stream()
                            .filter(role -> entry.text().endsWith(" " + role))
                            .max(Comparator.comparingInt(String::length))
                            .orElse(null);
            if (runs.isEmpty() || !Objects.equals(runs.get(runs.size() - 1).owner(), owner)) {
                runs.add(new Run(owner, new ArrayList<>()));
            }
            runs.get(runs.size() - 1).entries().add(entry.id());
        }
        return runs;
    }

    private static List<Entry> section(String listing, String name) {
        return listing.lines()
                .dropWhile(line -> !line.equals("; section " + name))
                .skip(1)
                .takeWhile(line -> !line.startsWith("; section "))
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .map(line -> new Entry(Integer.parseInt(line.group(1)), line.group(2), line.group(3)))
                .toList();
    }
}
