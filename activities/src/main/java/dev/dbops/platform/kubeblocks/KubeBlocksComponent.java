package dev.dbops.platform.kubeblocks;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Resources;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Document;
import dev.dbops.platform.Managers;
import dev.dbops.platform.StopRecords;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.ManagedComponent.NamedMembers;
import dev.dbops.spi.ServiceStore;
import dev.dbops.spi.SettingsStore;
import dev.dbops.workload.Count;
import dev.dbops.workload.Ordinals;
import dev.dbops.workload.RolloutHold;
import dev.dbops.workload.TemplatePatches;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One entry of a KubeBlocks Cluster's spec.componentSpecs. */
record KubeBlocksComponent(ClusterObject object, String name, Definition definition, Engine engine)
        implements ManagedComponent {
    private static final String STRATEGY = "instanceUpdateStrategy";

    @Override
    public ComponentState read(Kubernetes kubernetes, ClusterRef ref) {
        ComponentObjects objects = ComponentObjects.read(object, name);
        HasMetadata cluster = objects.cluster().resource();
        if (object.release().stopping().byAnother(objects.cluster())) {
            // Another tool stopped the Cluster, so what dbops recorded at its own last stop is out of date.
            StopRecords.disregard(cluster, name);
        }
        PodSpec pod = objects.template().orElse(definition.pod());
        List<String> volumes = Document.names(objects.spec().path("volumeClaimTemplates"));
        Template template = template(objects.cluster().at("/spec"), pod);
        Optional<Pending> pending = objects.unpropagated().or(objects::unsettled);
        Workload workload = new Workload(
                "component " + name + " of Cluster " + object.ref().name(),
                holdingStrategy().isPresent() ? Workload.ReplacedBy.BY_DBOPS : Workload.ReplacedBy.BY_OPERATOR,
                traits(objects, volumes),
                objects.replicas(),
                object.release().stopping().recorded(objects.cluster(), objects.spec()),
                template,
                Managers.owner(cluster).orElse(null),
                Managers.deployer(cluster).orElse(null),
                hold().fallback(cluster, template),
                objects.workload()
                        .map(found -> ClusterObject.templateAnnotations(found).get(Release.RESTART))
                        .orElse(null),
                pending.map(Pending::reason).orElse(null),
                null,
                null,
                null);
        List<String> expected = objects.expected();
        List<Pod> pods = objects.pods();
        Set<String> outdated = Set.copyOf(Pods.names(objects.outdated()));
        String service = object.nameOf(name) + "-headless";
        Ordinals layout = new Ordinals(object.nameOf(name), 0, volumes);
        return new ComponentState(
                kubernetes, ref, name, workload, cluster, pod, expected, pods, outdated, service, layout);
    }

    @Override
    public List<Watchable<? extends HasMetadata>> watched() {
        var pods = object.api().pods().inNamespace(object.ref().namespace());
        var workload = object.resourceOf(object.release().workload(), name);
        return List.of(pods.withLabelSelector(object.podSelector(name)), object.resource(), workload);
    }

    @Override
    public Optional<Obstacle> scalingObstacle(int replicas) {
        int least = Math.max(1, definition.replicasLimit().path("minReplicas").asInt(1));
        int most = definition.replicasLimit().path("maxReplicas").asInt(Integer.MAX_VALUE);
        if (replicas == 0) {
            return Obstacle.of(
                    "KubeBlocks may delete the volumes of the members that it removes, so scaling to 0 could lose all data; use dbops stop");
        }
        return replicas < least || replicas > most
                ? Obstacle.of(definition.title() + " allows from " + least + " to " + most + " replicas")
                : Optional.empty();
    }

    @Override
    public List<String> serviceVersions() {
        return definition.versions().choices();
    }

    @Override
    public Optional<NamedMembers> namedMembers() {
        return object.release().hasOfflineInstances()
                ? Optional.of(new OfflineInstances(object, name))
                : Optional.empty();
    }

    @Override
    public Optional<ServiceStore> services() {
        return Optional.of(object.release().services(object, name, definition));
    }

    @Override
    public void setReplicas(int from, int to) {
        object.edit(draft -> {
            int count = object.release().stopping().replicas(draft.component(name));
            if (Count.isDue(from, to, count, "someone else", name)) {
                draft.component(name).put("replicas", to);
            }
        });
    }

    @Override
    public void changeTemplate(TemplateValue from, TemplateValue to, TemplateValue fallback) {
        object.edit(draft -> {
            if (TemplatePatches.isDue(from, to, template(draft.spec(), definition.pod()), name)) {
                write(to, draft);
            }
            holdingStrategy().ifPresent(holding -> holdRollout(draft, holding, fallback));
        });
        if (holdingStrategy().isEmpty() && to.equals(fallback)) {
            ComponentObjects.deleteStuckPods(object, name);
        }
    }

    private void holdRollout(ClusterObject.Draft draft, JsonNode holding, TemplateValue fallback) {
        ObjectNode spec = draft.component(name);
        JsonNode wanted = hold().content(draft.before().resource(), spec.get(STRATEGY), fallback, null);
        if (!hold().saved(draft.before().resource()).equals(wanted)) {
            draft.patch().annotate(hold().annotation(), wanted.toString());
        }
        spec.set(STRATEGY, holding);
    }

    @Override
    public void releaseRollout() {
        object.release().holdingStrategy().ifPresent(holding -> object.edit(draft -> releaseRollout(draft, holding)));
    }

    private void releaseRollout(ClusterObject.Draft draft, JsonNode holding) {
        if (!hold().isOn(draft.before().resource())) {
            return;
        }
        JsonNode strategy = hold().savedStrategy(draft.before().resource());
        draft.patch().annotate(hold().annotation(), null);
        ObjectNode spec = draft.component(name);
        if (!holding.equals(spec.get(STRATEGY))) {
            return; // keep a strategy that someone else set
        } else if (strategy.isNull() || strategy.isMissingNode()) {
            spec.remove(STRATEGY);
        } else {
            spec.set(STRATEGY, strategy);
        }
    }

    private RolloutHold hold() {
        return new RolloutHold(Phases.HOLD_PREFIX + name, STRATEGY);
    }

    /** Restarts the pods by setting KubeBlocks' restart annotation to {@code mark}. Null is ignored: removing it would restart them again. */
    @Override
    public void markRestart(@Nullable String mark) {
        if (mark != null) {
            object.release().markRestart(object, name, mark);
        }
    }

    /** Raises the size in the Cluster's volumeClaimTemplates. KubeBlocks then expands the PVCs. */
    @Override
    public void requestVolumeSize(String volume, List<String> claims, String size) {
        object.edit(draft -> {
            JsonNode templates = draft.component(name).path("volumeClaimTemplates");
            if (!(Document.named(templates, volume) instanceof ObjectNode template)) {
                throw new PermanentFailure(
                        volume + " is not one of the volumeClaimTemplates of " + name + "; expand its PVC directly");
            }
            ObjectNode requests = template.withObject("/spec/resources/requests");
            if (Quantities.compare(requests.path("storage").asText("0"), size) < 0) {
                requests.put("storage", size);
            }
        });
    }

    @Override
    public SettingsStore settings(ComponentState state) {
        return new RenderedSettings(new SettingsObject(object, name), definition, state);
    }

    /** Returns the instanceUpdateStrategy that leaves pod replacement to dbops. Empty if dbops cannot switch over, or all components share a version. */
    private Optional<JsonNode> holdingStrategy() {
        boolean sharedVersion = definition.versions() instanceof Versions.OfCluster;
        return engine.promoter().handoverObstacle().isPresent() || sharedVersion
                ? Optional.empty()
                : object.release().holdingStrategy();
    }

    private Set<Workload.Trait> traits(ComponentObjects objects, List<String> volumes) {
        Set<Workload.Trait> traits = EnumSet.of(Workload.Trait.OPERATED);
        if (definition.versions() instanceof Versions.OfCluster) {
            traits.add(Workload.Trait.SHARES_VERSION);
        }
        Document workload = objects.workload().orElse(null);
        if (workload != null && !workload.text("/spec/podManagementPolicy").equals("Parallel")) {
            traits.add(Workload.Trait.STOPS_IN_ORDER);
        }
        if (!volumes.isEmpty()) {
            traits.add(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER);
            JsonNode whenScaled = objects.spec().at("/persistentVolumeClaimRetentionPolicy/whenScaled");
            if (!whenScaled.asText().equals("Retain")) {
                traits.add(Workload.Trait.RETIRES_CLAIMS);
            }
        }
        return traits;
    }

    /** Returns the component's version, image and resources. Only the first container is included, since the Cluster's spec sizes no other. */
    private Template template(JsonNode clusterSpec, PodSpec pod) {
        Container first = pod.getContainers().get(0);
        Resources sizes = Document.resources(
                Document.named(clusterSpec.path("componentSpecs"), name).path("resources"));
        var container = new Template.ContainerSpec(first.getName(), requireNonNullElse(first.getImage(), ""), sizes);
        return new Template(List.of(container), definition.versions().chosen(clusterSpec, name), List.of());
    }

    private void write(TemplateValue value, ClusterObject.Draft draft) {
        if (value instanceof TemplateValue.ServiceVersion version) {
            definition.versions().choose(draft, name, version.version());
        } else if (value instanceof TemplateValue.Sizing sizing) {
            ObjectNode resources = draft.component(name).withObjectProperty("resources");
            resources.remove(List.of("requests", "limits"));
            Document.putAll(resources, "requests", sizing.resources().requests());
            Document.putAll(resources, "limits", sizing.resources().limits());
        } else {
            throw new Refusal("KubeBlocks takes images from the service version; use --service-version");
        }
    }
}
