package dev.dbops.engine.postgres.migration;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.HazardCode;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Digests;
import dev.dbops.migrate.Migration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The objects of one side's databases, by a name such as "table public.orders in shop". From schema.sql. */
record Schema(Map<String, Definition> objects) {
    private static final String QUERY = Sql.file("schema");
    private static final int LONGEST_TRAITS = 200;

    /**
     * One object's definition.
     *
     * @param traits leave out expressions, which another version of PostgreSQL prints differently
     * @param exact a hash that covers the expressions too
     * @param older whether the object was there before the migration
     */
    record Definition(List<String> traits, long exact, boolean older) {}

    static Schema read(Side side, List<String> databases) {
        List<String> lines = side.primary()
                .sh(Sql.runInEach(databases, database -> QUERY))
                .lines()
                .toList();
        Map<String, Definition> objects = new TreeMap<>();
        for (int index = 0; index < databases.size(); index++) {
            String database = databases.get(index);
            side.primary()
                    .parse("{\"objects\":" + lines.get(index) + "}", Schema.class)
                    .objects()
                    .forEach((name, definition) -> objects.put(name + " in " + database, definition));
        }
        return new Schema(objects);
    }

    /** The outcome of comparing the two sides. {@code accepted} describes any difference that the user has accepted. */
    record Comparison(int objects, Optional<String> accepted) {}

    /** Fails unless both sides have the same objects, and neither has been changed since it was paired. */
    static Comparison requireEqual(Pair pair, Migration migration) {
        List<Side> sides = sourceFirst(pair);
        List<Schema> schemas = Parallel.map(sides, side -> read(side, pair.databases()));
        List<String> differing = schemas.get(0).differencesFrom(schemas.get(1));
        for (Side side : sides) {
            if (!schemas.get(sides.indexOf(side))
                    .digest()
                    .equals(pair.record().contents().schemas().get(side.name()))) {
                throw new PermanentFailure("the schema on " + side.name() + " has been changed during the migration"
                        + (differing.isEmpty() ? "" : ": " + Findings.some(differing)));
            }
        }
        return new Comparison(schemas.get(0).objects().size(), requireNone(differing, migration));
    }

    /** Compares what exists before the rows are copied, which may take hours. */
    static void requireEqualColumns(Pair pair, Migration migration) {
        List<Schema> schemas = Parallel.map(
                sourceFirst(pair), side -> read(side, pair.databases()).columns());
        requireNone(schemas.get(0).differencesFrom(schemas.get(1)), migration);
    }

    /** Describes the objects that the copy lacks, has in another form, or has besides. What its own deployment put there does not count. */
    List<String> differencesFrom(Schema copy) {
        List<String> differences = new ArrayList<>();
        for (String name :
                new TreeSet<>(Sets.union(objects.keySet(), copy.objects().keySet()))) {
            Definition original = objects.get(name);
            Definition copied = copy.objects().get(name);
            if (copied == null) {
                differences.add(name + " is only in the source");
            } else if (original == null && !copied.older() && !name.startsWith("schema public in ")) {
                differences.add(name + " is only in the copy");
            } else if (original != null
                    && !copied.older()
                    && !Set.copyOf(original.traits()).equals(Set.copyOf(copied.traits()))) {
                differences.add(name + " has " + traitsOnlyOf(original, copied) + " in the source and "
                        + traitsOnlyOf(copied, original) + " in the copy");
            }
        }
        return differences;
    }

    String digest() {
        return Digests.sha256(Maps.transformValues(objects, Definition::exact).toString());
    }

    private Schema columns() {
        Map<String, Definition> columns = new TreeMap<>();
        objects.forEach((name, definition) -> {
            List<String> traits = definition.traits().stream()
                    .filter(trait -> trait.startsWith("column "))
                    .toList();
            if (name.startsWith("table ") && !traits.isEmpty()) {
                columns.put(name, new Definition(traits, 0, definition.older()));
            }
        });
        return new Schema(columns);
    }

    private static Optional<String> requireNone(List<String> differing, Migration migration) {
        String problem = "the schema did not arrive as it is: " + Findings.some(differing);
        if (!differing.isEmpty() && !migration.accepts(HazardCode.DATA_LOSS)) {
            throw new PermanentFailure(problem + Failures.NEXT
                    + "change or drop that in the source, or if it does no harm, go ahead with --accept data-loss");
        }
        return differing.isEmpty() ? Optional.empty() : Optional.of(problem + " (accepted)");
    }

    private static String traitsOnlyOf(Definition one, Definition other) {
        return Ascii.truncate(
                one.traits().stream()
                        .filter(trait -> !other.traits().contains(trait))
                        .toList()
                        .toString(),
                LONGEST_TRAITS,
                "...");
    }

    private static List<Side> sourceFirst(Pair pair) {
        return pair.live().name().equals(pair.record().source().name())
                ? pair.sides()
                : List.of(pair.standby(), pair.live());
    }
}
