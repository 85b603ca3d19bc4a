package dev.dbops.engine.postgres;

import static java.util.stream.Collectors.joining;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Quantities;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DataCheck;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** For a primary and its standbys. Only the primary is asked: PostgreSQL lets no standby of another database stream from it. */
public record PostgresData(String container) implements DataCheck {
    private static final String POSITION = Scripts.read(PostgresData.class, "position.sh");
    private static final Duration LIMIT = Duration.ofSeconds(30);

    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        return ofPrimary(state, seen, List.of()).map(WalPosition::toRecord).stream()
                .toList();
    }

    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        return ofPrimary(state, seen, recorded)
                .map(now -> compare(now, WalPosition.of(recorded.get(0))))
                .orElseGet(() -> new Unknown(seen.roleProblem()
                        .orElse("the primary of " + seen.name() + " does not say where its WAL stands")));
    }

    private static Comparison compare(WalPosition now, WalPosition earlier) {
        return now.lacks(earlier)
                .<Comparison>map(Missing::new)
                .orElse(
                        earlier.isPrimary() && !now.isPrimary()
                                ? new Unknown(now.member() + " does not say where its WAL stands")
                                : new Intact());
    }

    /** The loss, if a standby that stands here were rebuilt. A former primary that could not be rewound may have the only copy of its last writes. */
    public Optional<Hazard> divergence(ComponentState state, Component seen, String standby, long timeline, long lsn) {
        return ofPrimary(state, seen, List.of())
                .filter(primary -> primary.beyondFork(timeline, lsn) > 0)
                .map(primary -> HazardCode.DATA_LOSS.of(
                        standby + " has " + Quantities.formatBytes(primary.beyondFork(timeline, lsn))
                                + " of WAL on timeline " + timeline + " that " + primary.member()
                                + " lacks, which may hold acknowledged writes",
                        "copy what you need from " + standby + " first"));
    }

    private Optional<WalPosition> ofPrimary(ComponentState state, Component seen, List<DataPosition> recorded) {
        return seen.primary()
                .flatMap(primary -> state.pod(primary.name()))
                .flatMap(pod -> ask(state, pod, container, recorded));
    }

    static Optional<WalPosition> ask(ComponentState state, Pod pod, String container, List<DataPosition> recorded) {
        String lsns = recorded.stream()
                .map(WalPosition::of)
                .filter(WalPosition::isPrimary)
                .map(earlier -> WalPosition.format(earlier.lsn()))
                .collect(joining(" "));
        String script = PostgresServer.FIND + "set -- " + lsns + "\n" + POSITION;
        return unlessSilent(() -> Scripts.run(state, pod, container, "position", script, LIMIT))
                .flatMap(answer -> WalPosition.parse(Pods.name(pod), answer.output()));
    }

    static <T> Optional<T> unlessSilent(Supplier<T> question) {
        try {
            return Optional.of(question.get());
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return Optional.empty();
        }
    }
}
