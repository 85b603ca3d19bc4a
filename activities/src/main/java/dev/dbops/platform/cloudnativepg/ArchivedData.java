package dev.dbops.platform.cloudnativepg;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.component.ComponentState;
import dev.dbops.spi.DataCheck;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** PostgreSQL's own check of the data, and that WAL still reaches the archive if it did before. A new image or primary may lack the means. */
record ArchivedData(DataCheck postgres) implements DataCheck {
    private static final String ARCHIVING = "archiving";

    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        List<DataPosition> positions = postgres.positions(state, seen);
        boolean works = !positions.isEmpty()
                && Archiving.ofPrimary(state, seen)
                        .filter(archiving ->
                                archiving.enabled() && archiving.problem().isEmpty())
                        .isPresent();
        return works ? positions.stream().map(ArchivedData::marked).toList() : positions;
    }

    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        Comparison data = postgres.compare(state, seen, recorded);
        boolean due = data instanceof Intact
                && recorded.get(0).values().containsKey(ARCHIVING)
                && ClusterObject.of(state.resource()).mayArchive();
        if (!due) {
            return data;
        }
        return Archiving.ofPrimary(state, seen)
                .map(Archiving::doubt)
                .orElse(Optional.of("does not answer"))
                .<Comparison>map(why -> new Unknown("WAL archiving worked before, and the primary now " + why))
                .orElse(data);
    }

    private static DataPosition marked(DataPosition position) {
        Map<String, String> values = new TreeMap<>(position.values());
        values.put(ARCHIVING, "true");
        return new DataPosition(position.member(), position.identity(), values);
    }
}
