package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.RoleBlind;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Document;
import dev.dbops.platform.Managers;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.ManagedComponent.Stoppable;
import dev.dbops.spi.SettingsStore;
import dev.dbops.workload.Count;
import dev.dbops.workload.DeploymentComponent;
import dev.dbops.workload.WorkloadsCluster;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.Watchable;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A CloudNativePG Pooler. dbops reads its Deployment but writes the Pooler, since the operator would revert the Deployment. */
record Pooler(Resource<GenericKubernetesResource> resource, ManagedComponent deployment)
        implements ManagedComponent, Stoppable {
    /** Empty until the operator has created its Deployment. */
    static Optional<Pooler> of(KubernetesClient api, HasMetadata pooler) {
        String namespace = Pods.namespace(pooler);
        String name = Pods.name(pooler);
        return Lookup.find(api.apps().deployments(), namespace, name).map(found -> {
            ComponentSpec spec = WorkloadsCluster.specOf(name.equals(Instances.NAME) ? "pooler" : name, found);
            return new Pooler(
                    ClusterApi.kind("Pooler").in(api, namespace).withName(name),
                    new DeploymentComponent(api, spec, RoleBlind.byChoice(spec.firstContainer())));
        });
    }

    @Override
    public String name() {
        return deployment.name();
    }

    @Override
    public Engine engine() {
        return deployment.engine();
    }

    @Override
    public ComponentState read(Kubernetes kubernetes, ClusterRef ref) {
        GenericKubernetesResource pooler = resource.require();
        ComponentState state = deployment.read(kubernetes, ref);
        Workload made = state.workload();
        String mark = mark(pooler);
        Count count = count(pooler);
        boolean propagated = made.replicas() == count.value() && (mark == null || mark.equals(made.restartMark()));
        Workload workload = new Workload(
                "Pooler " + Pods.name(pooler),
                made.rollout(),
                Sets.union(made.traits(), Set.of(Workload.Trait.OPERATED, Workload.Trait.TAKES_IMAGES)),
                count.value(),
                count.beforeStop(),
                made.template(),
                null,
                Managers.deployer(pooler).orElse(null),
                null,
                mark,
                propagated ? made.pending() : "the operator has not yet passed the change on to " + made.title(),
                null,
                null,
                null);
        return new ComponentState(
                kubernetes,
                ref,
                name(),
                workload,
                pooler,
                state.podSpec(),
                state.expected(),
                state.pods(),
                state.outdated(),
                null,
                state.layout());
    }

    @Override
    public List<Watchable<? extends HasMetadata>> watched() {
        return deployment.watched();
    }

    @Override
    public Optional<Obstacle> scalingObstacle(int replicas) {
        return Optional.empty();
    }

    @Override
    public void setReplicas(int from, int to) {
        edit((pooler, patch) -> count(pooler).change(from, to, "someone else", "Pooler " + name(), patch));
    }

    @Override
    public Optional<Obstacle> templateObstacle(TemplateValue value) {
        return Obstacle.of("dbops does not change a Pooler's pods; change its spec.template");
    }

    @Override
    public void changeTemplate(TemplateValue from, TemplateValue to, TemplateValue fallback) {
        throw new Refusal(templateObstacle(to).orElseThrow().reason());
    }

    @Override
    public void releaseRollout() {}

    @Override
    public void markRestart(@Nullable String mark) {
        edit((pooler, patch) -> {
            if (!Objects.equals(mark(pooler), mark)) {
                patch.at("/spec/template/metadata/annotations").put(ClusterObject.RESTARTED_AT, mark);
            }
        });
    }

    @Override
    public SettingsStore settings(ComponentState state) {
        throw new Refusal("dbops does not change a Pooler's settings; change its spec.pgbouncer.parameters");
    }

    @Override
    public void requestVolumeSize(String volume, List<String> claims, String size) {
        deployment.requestVolumeSize(volume, claims, size);
    }

    @Override
    public void stop(@Nullable StopRecord record) {
        edit((pooler, patch) -> count(pooler).stop(patch));
    }

    @Override
    public void start(int replicas) {
        edit((pooler, patch) -> count(pooler).start(replicas, patch));
    }

    @Override
    public void forgetStop() {
        edit((pooler, patch) -> count(pooler).forgetStop(patch));
    }

    private void edit(BiConsumer<GenericKubernetesResource, Patch> change) {
        Patch.borrowing(resource, PatchType.JSON_MERGE, change, pooler -> false);
    }

    private static Count count(GenericKubernetesResource pooler) {
        return new Count(
                pooler, "instances", Document.of(pooler).at("/spec/instances").asInt(1));
    }

    private static @Nullable String mark(GenericKubernetesResource pooler) {
        JsonNode annotations = Document.of(pooler).at("/spec/template/metadata/annotations");
        return annotations.path(ClusterObject.RESTARTED_AT).textValue();
    }
}
