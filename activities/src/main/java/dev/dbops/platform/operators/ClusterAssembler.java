package dev.dbops.platform.operators;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster.Restriction;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationType;
import dev.dbops.platform.operators.Operator.Part;
import dev.dbops.platform.operators.Operator.Resource;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.SettingsStore;
import dev.dbops.workload.StopsByComponent;
import dev.dbops.workload.WorkloadsCluster;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a cluster and its components from a set of StatefulSets and Deployments, at least one of which was created by an operator. */
record ClusterAssembler(KubernetesClient api, EngineKind.Finder engines, Parts parts, List<HasMetadata> workloads) {
    ManagedCluster cluster() {
        List<Part> found =
                workloads.stream().flatMap(each -> parts.of(each).stream()).toList();
        List<ComponentSpec> specs = workloads.stream().map(this::componentSpec).toList();
        var separate = WorkloadsCluster.componentsOf(api, specs, this::engine);
        WorkloadsCluster plain =
                new WorkloadsCluster(found.get(0).operator().name(), workloads, separate, Optional::empty);
        Map<String, List<Part>> byComponent =
                found.stream().collect(groupingBy(this::componentName, LinkedHashMap::new, toList()));
        List<ManagedComponent> components = new ArrayList<>(plain.components());
        List<Restriction> restrictions = new ArrayList<>();
        byComponent.forEach((name, its) -> {
            List<ManagedComponent> pieces = its.stream()
                    .map(part -> plain.component(componentSpec(part.workload()).component()))
                    .toList();
            OperatedComponent component = new OperatedComponent(name, its.get(0).owner(), pieces);
            components.removeAll(pieces);
            components.add(component);
            restrictions.addAll(new Restrictions(name, its, component.engine().topology()).all());
        });
        components.sort(Comparator.comparing(ManagedComponent::name));
        return new OperatedCluster(plain, components, restrictions);
    }

    private String componentName(Part part) {
        return part.type() == Part.Type.MEMBER
                ? part.cluster().name() + "-instances"
                : componentSpec(part.workload()).component();
    }

    /** Detects which database a workload runs. Looks first at workloads of the same custom resource, so that Redis is paired with its own Sentinels. */
    private Engine engine(ComponentSpec component, List<ComponentSpec> found) {
        Stream<ComponentSpec> sameCluster = parts.of(component.resource()).stream()
                .flatMap(part -> parts.of(part.cluster()).stream())
                .map(part -> componentSpec(part.workload()));
        return engines.recognise(
                component, Stream.concat(sameCluster, found.stream()).distinct().toList());
    }

    private ComponentSpec componentSpec(HasMetadata workload) {
        ComponentSpec written = WorkloadsCluster.specOf(workload, workloads);
        Part part = parts.of(workload).orElse(null);
        if (part == null) {
            return written;
        }
        Container first =
                part.operator().asStarted(part, written.pod().getContainers().get(0));
        PodSpec pod =
                new PodSpecBuilder(written.pod()).setToContainers(0, first).build();
        return new ComponentSpec(written.component(), workload, pod, written.selector(), true);
    }

    /**
     * An operator's workloads, and any non-operator workloads that share their instance label.
     *
     * @param plain the same workloads as one component each, used to stop and start the non-operator workloads
     */
    record OperatedCluster(WorkloadsCluster plain, List<ManagedComponent> components, List<Restriction> restrictions)
            implements StopsByComponent {
        @Override
        public String platform() {
            return plain.platform();
        }

        @Override
        public Availability availability() {
            return plain.availability();
        }

        @Override
        public List<HasMetadata> resources() {
            return plain.resources();
        }

        @Override
        public ManagedComponent.Stoppable stoppable(String component) {
            return plain.stoppable(component);
        }
    }

    /** The operations refused for one component: those that its operator would revert, and those that could lose data. */
    record Restrictions(String component, List<Part> parts, Topology topology) {
        List<Restriction> all() {
            return Stream.of(OperationType.values())
                    .flatMap(operation -> reverted(operation).or(() -> unsafe(operation)).stream()
                            .map(reason -> new Restriction(component, operation.verb(), reason)))
                    .toList();
        }

        private Optional<String> reverted(OperationType operation) {
            String field = part().fields().changedBy(operation);
            String advice = operation == OperationType.ROLLOUT
                    ? ", which replaces the pods itself; change " + field
                            + " or another field there, or use dbops restart"
                    : ", which would undo the change; change " + field + " there instead";
            return field == null ? Optional.empty() : Optional.of(owned() + advice);
        }

        private Optional<String> unsafe(OperationType operation) {
            boolean restart = Set.of(OperationType.RESTART, OperationType.REBUILD, OperationType.EVACUATE)
                    .contains(operation);
            if (!part().holdsData() || !(restart || operation == OperationType.SWITCHOVER)) {
                return Optional.empty();
            }
            boolean sharded = part().type() == Part.Type.SHARDS;
            Operator operator = part().operator();
            if (topology.hasRoles() && !sharded) {
                Optional<Obstacle> obstacle = restart ? operator.restartObstacle(part(), members()) : Optional.empty();
                return obstacle.map(found -> owned() + ", and " + found.reason());
            }
            boolean needsRoles = !restart || members() > 1 || sharded;
            return needsRoles ? Optional.of(owned() + ", and " + operator.withoutRoles(part())) : Optional.empty();
        }

        private int members() {
            return parts.stream()
                    .mapToInt(part -> part.workload() instanceof StatefulSet set
                            ? requireNonNullElse(set.getSpec().getReplicas(), 1)
                            : 0)
                    .sum();
        }

        private String owned() {
            return component + " is owned by " + part().owner().title();
        }

        private Part part() {
            return parts.get(0);
        }
    }

    /**
     * A component that an operator created: one workload, or several StatefulSets with one member each. dbops restarts even a Deployment by
     * eviction, because the operator would remove a restart annotation. Only operations begun by dbops 0.1.0, and their repairs, patch the workload.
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
                    states.stream()
                            .mapToInt(state -> state.workload().replicas())
                            .sum(),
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
}
