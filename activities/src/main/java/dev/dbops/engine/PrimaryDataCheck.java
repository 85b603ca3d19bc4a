package dev.dbops.engine;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.component.ComponentState;
import dev.dbops.spi.DataCheck;
import java.util.List;

/** Checks only the primary's data, if there is one. A replica's files may be replaced by a rebuild or by its own startup script. */
record PrimaryDataCheck(DataCheck each) implements DataCheck {
    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        return each.positions(state, seen).stream()
                .filter(position -> !seen.hasFixedRoles()
                        || seen.primaryOr(position.member()).equals(position.member()))
                .toList();
    }

    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        return each.compare(state, seen, recorded);
    }
}
