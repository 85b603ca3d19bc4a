package dev.dbops.engine.postgres;

import static dev.dbops.engine.Probes.ifResponds;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.engine.Probes;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.UnmanagedServer;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** PostgreSQL without Patroni or a known operator. To detect data loss, each server's WAL position is compared with its earlier one. */
public final class UnmanagedPostgres implements UnmanagedServer {
    private static final String VERSION = "cat \"$data/PG_VERSION\"";
    private static final Duration LIMIT = Duration.ofSeconds(15);

    private final String container;
    private volatile @Nullable Versions opens;

    public UnmanagedPostgres(String container) {
        this.container = container;
    }

    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        return ask(state, List.of()).stream().map(WalPosition::toRecord).toList();
    }

    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        List<WalPosition> now = ask(state, recorded);
        boolean renamed = recorded.size() == 1 && state.expected().isEmpty() && state.replicas() == 1;
        Comparison result = new Intact();
        for (DataPosition position : recorded) {
            WalPosition earlier = WalPosition.of(position);
            Optional<WalPosition> server = now.stream()
                    .filter(each -> renamed || each.member().equals(earlier.member()))
                    .findFirst();
            Optional<String> missing = server.flatMap(found -> found.lacks(earlier));
            if (missing.isPresent()) {
                return new Missing(missing.get());
            }
            // A PostgreSQL that is still starting has no WAL position to compare, so treat it as unresponsive.
            boolean unasked = server.filter(found -> found.isPrimary() || !earlier.isPrimary() || state.replicas() > 1)
                    .isEmpty();
            if (unasked && (renamed || seen.member(earlier.member()).isPresent())) {
                result =
                        new Unknown("PostgreSQL in " + (renamed ? seen.name() : earlier.member()) + " does not answer");
            }
        }
        return result;
    }

    @Override
    public Map<String, String> unsaved(ComponentState state) {
        return Storage.unsaved(state, container, pod -> directories(state, pod, container));
    }

    @Override
    public List<Survey.MemberHazard> memberHazards(ComponentState state) {
        return Probes.onEach(
                state.running(container),
                pod -> PostgresSurvey.nextStart(PostgresServer.ask(state, pod, container))
                        .map(hazard -> new Survey.MemberHazard(Pods.name(pod), Survey.Event.NEXT_START, hazard)));
    }

    /** Returns the PostgreSQL versions that can open the data directory. The result is cached, since the data's major version does not change. */
    @Override
    public Optional<Versions> opens(ComponentState state) {
        if (opens == null) {
            opens = state.running(container).stream()
                    .filter(Pods::ready)
                    .findFirst()
                    .flatMap(pod ->
                            ifResponds(() -> PostgresServer.run(state, pod, container, "version", VERSION, LIMIT)))
                    .map(String::strip)
                    .filter(major -> major.matches("\\d{2}"))
                    .map(major -> PostgresServer.versions(Integer.parseInt(major) * 10_000))
                    .orElse(null);
        }
        return Optional.ofNullable(opens);
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.of(new PostgresImage(container));
    }

    private List<WalPosition> ask(ComponentState state, List<DataPosition> recorded) {
        return Probes.onEach(state.running(container), pod -> PostgresData.ask(state, pod, container, recorded));
    }

    /** Returns the running server's directories, or else the pod's PGDATA. */
    static List<String> directories(ComponentState state, Pod pod, String container) {
        List<String> found = Pods.running(pod, container)
                ? Probes.attempt(() -> PostgresServer.directories(state, pod, container), why -> List.of())
                : List.of();
        Optional<String> declared = Containers.env(Pods.container(pod, container), "PGDATA");
        return found.isEmpty() ? declared.stream().toList() : found;
    }
}
