package dev.dbops.platform.operators;

import static java.util.stream.Collectors.toSet;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.operators.Operator.Resource;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.SettingsStore;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One workload of an operator, or a set of StatefulSets with one member each. dbops evicts even a Deployment's pods, because
 * the operator would remove a restart annotation. Only plans made by 0.1.0, and their repairs, write to it.
 */
record OperatedComponent(String name, Resource owner, List<ManagedComponent> pieces) implements ManagedComponent {
    @Override
    public Engine engine() {
        return pieces.get(0).engine();
    }

    @Override
    public ComponentState read(Kubernetes kubernetes, ClusterRef ref) {
        List<ComponentState> states =
                pieces.stream().map(piece -> piece.read(kubernetes, ref)).toList();
        ComponentState first = states.get(0);
        return new ComponentState(
                kubernetes,
                ref,
                name(),
                workload(states),
                first.resource(),
                first.podSpec(),
                states.stream().flatMap(state -> state.expected().stream()).toList(),
                states.stream().flatMap(state -> state.pods().stream()).toList(),
                states.stream().flatMap(state -> state.outdated().stream()).collect(toSet()),
                first.service(),
                first.layout());
    }

    private Workload workload(List<ComponentState> states) {
        Workload first = states.get(0).workload();
        boolean alone = states.size() == 1;
        List<String> names =
                states.stream().map(state -> Pods.name(state.resource())).toList();
        Stream<@Nullable String> pending =
                states.stream().map(state -> state.workload().pending());
        return new Workload(
                alone ? first.title() : "StatefulSets " + Names.list(names),
                Workload.ReplacedBy.BY_DBOPS,
                alone ? first.traits() : Set.of(), // separate StatefulSets have no start order
                states.stream().mapToInt(state -> state.workload().replicas()).sum(),
                first.stoppedReplicas(),
                first.template(),
                owner.title(),
                null,
                first.heldRollout(),
                first.restartMark(),
                pending.filter(Objects::nonNull).findFirst().orElse(null),
                first.pacing(),
                first.revision(),
                null);
    }

    @Override
    public List<Watchable<? extends HasMetadata>> watched() {
        return pieces.stream()
                .<Watchable<? extends HasMetadata>>flatMap(piece -> piece.watched().stream())
                .toList();
    }

    @Override
    public Optional<Obstacle> scalingObstacle(int replicas) {
        return only().scalingObstacle(replicas);
    }

    @Override
    public void setReplicas(int from, int to) {
        only().setReplicas(from, to);
    }

    @Override
    public void changeTemplate(TemplateValue from, TemplateValue to, TemplateValue fallback) {
        only().changeTemplate(from, to, fallback);
    }

    @Override
    public void releaseRollout() {
        pieces.forEach(ManagedComponent::releaseRollout);
    }

    @Override
    public void markRestart(@Nullable String mark) {
        only().markRestart(mark);
    }

    @Override
    public SettingsStore settings(ComponentState state) {
        return pieces.get(0).settings(state);
    }

    @Override
    public void requestVolumeSize(String volume, List<String> claims, String size) {
        only().requestVolumeSize(volume, claims, size);
    }

    private ManagedComponent only() {
        if (pieces.size() > 1) {
            throw new PermanentFailure(name + " is owned by " + owner.title() + "; make the change there");
        }
        return pieces.get(0);
    }
}
