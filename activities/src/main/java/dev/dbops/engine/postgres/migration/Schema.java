package dev.dbops.engine.postgres.migration;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.dbops.attempt.Parallel;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Digests;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The objects of one side's databases, by a name such as "table public.orders in shop". From schema.sql. */
record Schema(Map<String, Definition> objects) {
    private static final String QUERY = Sql.file("schema");

    /**
     * Two hashes of an object's definition.
     *
     * @param portable leaves out expressions, which another version of PostgreSQL prints differently
     * @param older whether the object was there before the migration
     */
    record Definition(long portable, long exact, boolean older) {}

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

    /** Fails unless both sides have the same objects, and neither has been changed since it was paired. Returns the number of objects. */
    static int requireEqual(Pair pair) {
        PairingRecord record = pair.record();
        Map<String, Schema> sides = new HashMap<>();
        Parallel.map(pair.sides(), side -> Map.entry(side.name(), read(side, pair.databases())))
                .forEach(entry -> sides.put(entry.getKey(), entry.getValue()));
        Schema source = Objects.requireNonNull(sides.get(record.source().name()));
        List<String> differing = source.differencesFrom(
                Objects.requireNonNull(sides.get(record.target().name())));
        String which = differing.isEmpty() ? "" : "; the two differ in " + Findings.some(differing);
        for (Side side : pair.sides()) {
            if (!Objects.requireNonNull(sides.get(side.name()))
                    .digest()
                    .equals(record.contents().schemas().get(side.name()))) {
                throw new PermanentFailure(
                        "the schema on " + side.name() + " has been changed during the migration" + which);
            }
        }
        if (!differing.isEmpty()) {
            throw new PermanentFailure("the schema did not arrive as it is" + which);
        }
        return source.objects().size();
    }

    /** Returns the objects that the copy lacks, has in another form, or has besides. What its own deployment put there does not count. */
    List<String> differencesFrom(Schema copy) {
        return Sets.union(objects.keySet(), copy.objects().keySet()).stream()
                .filter(name -> {
                    Definition original = objects.get(name);
                    Definition copied = copy.objects().get(name);
                    if (copied == null || copied.older()) {
                        return copied == null;
                    }
                    return original == null
                            ? !name.startsWith("schema public in ")
                            : original.portable() != copied.portable();
                })
                .sorted()
                .toList();
    }

    String digest() {
        return Digests.sha256(Maps.transformValues(objects, Definition::exact).toString());
    }
}
