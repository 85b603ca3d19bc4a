package dev.dbops.workload;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Templates;
import dev.dbops.platform.Managers;
import dev.dbops.platform.Pvcs;
import dev.dbops.platform.StopRecords;
import dev.dbops.settings.MountedStore;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.ManagedComponent.Stoppable;
import dev.dbops.spi.SettingsStore;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.autoscaling.v2.CrossVersionObjectReference;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.Watchable;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The base class for components that run as a StatefulSet or a Deployment. */
public abstract class WorkloadComponent<T extends HasMetadata> implements ManagedComponent, Stoppable {
    private static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

    final KubernetesClient api;
    final ComponentSpec componentSpec;
    final String namespace;
    private final Engine engine;
    private final Resource<T> resource;
    private final T found;

    /** True until the first read or write. The first read reuses the workload fetched when the cluster was found, which saves an API call. */
    private boolean justFound = true;

    WorkloadComponent(
            KubernetesClient api,
            ComponentSpec componentSpec,
            Engine engine,
            MixedOperation<T, ?, ? extends Resource<T>> kind,
            T found) {
        this.api = api;
        this.componentSpec = componentSpec;
        this.namespace = Pods.namespace(componentSpec.resource());
        this.engine = engine;
        this.resource = kind.inNamespace(namespace).withName(Pods.name(found));
        this.found = found;
    }

    abstract int replicas(T workload);

    abstract PodTemplateSpec template(T workload);

    abstract ComponentState state(Kubernetes kubernetes, ClusterRef ref, T workload, List<Pod> pods);

    /** Adds to the patch whatever stops the workload's controller from replacing pods, so that dbops can replace them in a safe order. */
    void holdRollout(T workload, TemplateValue applied, TemplateValue fallback, Patch patch) {}

    /** Adds to a template patch whatever must be set before the controller replaces a pod. */
    void beforeRollout(T workload, Patch patch) {}

    /** Returns the operator that would revert a change to the workload, so that dbops refuses the change. Empty if dbops may go ahead. */
    protected Optional<String> owner(T workload) {
        return Managers.owner(workload);
    }

    @Override
    public String name() {
        return componentSpec.component();
    }

    @Override
    public Engine engine() {
        return engine;
    }

    @Override
    public ComponentState read(Kubernetes kubernetes, ClusterRef ref) {
        T workload = justFound ? found : resource.get();
        justFound = false;
        if (workload == null) {
            throw new PermanentFailure(title() + " has been deleted");
        }
        return state(kubernetes, ref, workload, Lookup.list(api.pods(), namespace, componentSpec.selector()));
    }

    @Override
    public List<Watchable<? extends HasMetadata>> watched() {
        return List.of(api.pods().inNamespace(namespace).withLabelSelector(componentSpec.selector()), resource);
    }

    @Override
    public Optional<Obstacle> scalingObstacle(int replicas) {
        var autoscalers = api.autoscaling().v2().horizontalPodAutoscalers().inNamespace(namespace);
        for (var autoscaler : autoscalers.list().getItems()) {
            CrossVersionObjectReference target = autoscaler.getSpec().getScaleTargetRef();
            if (target.getKind().equals(found.getKind()) && target.getName().equals(Pods.name(found))) {
                return Obstacle.of("HorizontalPodAutoscaler " + Pods.name(autoscaler)
                        + " controls the replica count; change its minReplicas and maxReplicas instead");
            }
        }
        return Optional.empty();
    }

    @Override
    public void setReplicas(int from, int to) {
        edit((workload, patch) -> count(workload).change(from, to, Managers.ofReplicas(workload), title(), patch));
    }

    @Override
    public void changeTemplate(TemplateValue from, TemplateValue to, TemplateValue fallback) {
        edit((workload, patch) -> {
            Template template = Templates.of(template(workload).getSpec(), null);
            if (TemplatePatches.isDue(from, to, template, title())) {
                TemplatePatches.write(to, template, patch);
                beforeRollout(workload, patch);
            }
            holdRollout(workload, to, fallback, patch);
        });
    }

    @Override
    public void markRestart(@Nullable String mark) {
        edit((workload, patch) -> {
            if (!Objects.equals(restartMark(workload), mark)) {
                patch.at("/spec/template/metadata/annotations").put(RESTARTED_AT, mark);
                beforeRollout(workload, patch);
            }
        });
    }

    @Override
    public SettingsStore settings(ComponentState state) {
        return new MountedStore(api, state.cluster(), Pods.name(found), state.podSpec());
    }

    @Override
    public void requestVolumeSize(String volume, List<String> claims, String size) {
        claims.forEach(claim -> Pvcs.grow(api, namespace, claim, size));
    }

    boolean foundAtZero() {
        return replicas(found) == 0;
    }

    @Override
    public void stop(@Nullable StopRecord record) {
        edit((workload, patch) -> {
            if (record != null && replicas(workload) > 0) {
                StopRecords.write(patch, name(), record);
            }
            count(workload).stop(patch);
        });
    }

    @Override
    public void start(int replicas) {
        edit((workload, patch) -> count(workload).start(replicas, patch));
    }

    @Override
    public void forgetStop() {
        edit((workload, patch) -> {
            count(workload).forgetStop(patch);
            StopRecords.remove(workload, patch, name());
        });
    }

    /** Patches the workload. While it is stopped or mid-rollout, dbops stays the field manager, so that a deploy cannot silently revert the patch. */
    void edit(BiConsumer<T, Patch> change) {
        justFound = false;
        Patch.borrowing(resource, PatchType.STRATEGIC_MERGE, change, this::keepsFields);
    }

    boolean keepsFields(T workload) {
        return replicas(workload) == 0 && count(workload).beforeStop() != null;
    }

    String title() {
        return found.getKind() + " " + Pods.name(found);
    }

    Workload describe(
            T workload,
            Workload.ReplacedBy rollout,
            Set<Workload.Trait> traits,
            @Nullable TemplateValue held,
            Optional<Pending> pending,
            Workload.@Nullable Pacing pacing,
            Workload.@Nullable Revision revision) {
        return new Workload(
                title(),
                rollout,
                traits,
                replicas(workload),
                count(workload).beforeStop(),
                Templates.of(template(workload).getSpec(), null),
                owner(workload).orElse(null),
                Managers.deployer(workload).orElse(null),
                held,
                restartMark(workload),
                pending.map(Pending::reason).orElse(null),
                pacing,
                revision,
                Managers.ofSource(workload).orElse(null));
    }

    /** Reports a pending change while the workload's status.observedGeneration is behind its metadata.generation. */
    Optional<Pending> unobserved(T workload, @Nullable Long observed) {
        boolean seen = observed != null && observed >= workload.getMetadata().getGeneration();
        return seen ? Optional.empty() : Pending.of("the controller has not yet seen the change to " + title());
    }

    private @Nullable String restartMark(T workload) {
        ObjectMeta metadata = template(workload).getMetadata();
        return metadata == null || metadata.getAnnotations() == null
                ? null
                : metadata.getAnnotations().get(RESTARTED_AT);
    }

    private Count count(T workload) {
        return new Count(workload, "replicas", replicas(workload));
    }
}
