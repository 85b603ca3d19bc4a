package dev.dbops.engine.postgres;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Quantities;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DataCheck;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Checks whether PostgreSQL has lost data. Only the primary is queried, since a standby with different data could not stream from it. */
public record PostgresData(String container) implements DataCheck {
    private static final String POSITION = Scripts.read(PostgresData.class, "position.sh");
    private static final String NO_POSITION = " did not report its WAL position";
    private static final Duration LIMIT = Duration.ofSeconds(30);

    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        return ofPrimary(state, seen, List.of()).map(WalPosition::toRecord).stream()
                .toList();
    }

    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        WalPosition now = ofPrimary(state, seen, recorded).orElse(null);
        if (now == null) {
            return new Unknown(seen.roleProblem().orElse("the primary of " + seen.name() + NO_POSITION));
        }
        WalPosition earlier = WalPosition.of(recorded.get(0));
        Optional<String> missing = now.lacks(earlier);
        if (missing.isPresent()) {
            return new Missing(missing.get());
        }
        return earlier.isPrimary() && !now.isPrimary() ? new Unknown(now.member() + NO_POSITION) : new Intact();
    }

    /** Returns a data-loss hazard if the standby has WAL that the primary lacks, as a former primary may if it was not rewound. */
    public Optional<Hazard> divergence(ComponentState state, Component seen, String standby, long timeline, long lsn) {
        return ofPrimary(state, seen, List.of())
                .filter(primary -> primary.beyondFork(timeline, lsn) > 0)
                .map(primary -> HazardCode.DATA_LOSS.of(
                        standby + " has " + Quantities.formatBytes(primary.beyondFork(timeline, lsn))
                                + " of WAL on timeline " + timeline + " that " + primary.member()
                                + " lacks, which may hold acknowledged writes",
                        "copy any rows that you need out of " + standby + " first"));
    }

    private Optional<WalPosition> ofPrimary(ComponentState state, Component seen, List<DataPosition> recorded) {
        return state.primaryPod(seen).flatMap(pod -> ask(state, pod, container, recorded));
    }

    static Optional<WalPosition> ask(ComponentState state, Pod pod, String container, List<DataPosition> recorded) {
        String lsns = recorded.stream()
                .map(WalPosition::of)
                .filter(WalPosition::isPrimary)
                .map(earlier -> WalPosition.format(earlier.lsn()))
                .collect(joining(" "));
        String script = "set -- " + lsns + "\n" + POSITION;
        return Probes.ifResponds(() -> PostgresServer.run(state, pod, container, "position", script, LIMIT))
                .flatMap(output -> WalPosition.parse(Pods.name(pod), output));
    }
}
