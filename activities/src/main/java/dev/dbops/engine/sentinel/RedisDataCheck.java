package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.component.ComponentState;
import dev.dbops.spi.DataCheck;
import java.util.List;
import java.util.Optional;

/** Checks whether Redis has lost data. Records every member's counters, since any member may be the primary after a restart. */
record RedisDataCheck(RedisCli cli) implements DataCheck {

    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        List<Dataset> members = Dataset.ask(state, state.answering(seen), cli);
        return primary(members).isPresent()
                ? members.stream().map(Dataset::position).toList()
                : List.of();
    }

    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        return compare(recorded.stream().map(Dataset::of).toList(), Dataset.ask(state, state.answering(seen), cli));
    }

    static Comparison compare(List<Dataset> recorded, List<Dataset> members) {
        Optional<Dataset> primary = primary(members);
        if (primary.isEmpty()) {
            return new Unknown("Redis does not have exactly one primary that has loaded its data");
        }
        LossDetector detector = new LossDetector(primary(recorded).orElse(recorded.get(0)), recorded);
        Optional<String> lost = detector.ofPrimary(primary.get());
        for (Dataset member : members) {
            lost = lost.or(() -> detector.ofReplica(member, primary.get()));
        }
        return lost.isPresent() ? new Missing(lost.get()) : new Intact();
    }

    private static Optional<Dataset> primary(List<Dataset> members) {
        List<Dataset> primaries = members.stream().filter(Dataset::isPrimary).toList();
        return primaries.size() == 1 ? Optional.of(primaries.get(0)) : Optional.empty();
    }
}
