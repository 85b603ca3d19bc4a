package dev.dbops.platform.kubeblocks;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Obstacle;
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
import dev.dbops.platform.Managers;
import dev.dbops.platform.StopRecords;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.ManagedComponent.NamedMembers;
import dev.dbops.spi.ServiceStore;
import dev.dbops.spi.SettingsStore;
import dev.dbops.workload.Count;
import dev.dbops.workload.Ordinals;
import dev.dbops.workload.TemplatePatches;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One entry of a Cluster's componentSpecs. */
record KubeBlocksComponent(ClusterObject object, String name, Definition definition, Engine engine)
        implements ManagedComponent {

    @Override
    public ComponentState read(Kubernetes kubernetes, ClusterRef ref) {
        Chain chain = Chain.read(object, name);
        if (object.release().stopping().byAnother(chain.cluster())) {
            StopRecords.disregard(chain.cluster().resource(), name); // KubeBlocks' own Start leaves it behind
        }
        PodSpec pod = chain.template().orElse(definition.pod());
        List<String> volumes = Document.items(chain.spec().path("volumeClaimTemplates"))
                .map(claim -> claim.path("name").asText())
                .toList();
        Workload workload = new Workload(
                "component " + name + " of Cluster " + object.ref().name(),
                holdingStrategy().isPresent() ? Workload.ReplacedBy.BY_DBOPS : Workload.ReplacedBy.BY_OPERATOR,
                traits(chain, volumes),
                chain.replicas(),
                object.release().stopping().recorded(chain.cluster(), chain.spec()),
                template(chain.cluster().at("/spec"), pod),
                Managers.owner(chain.cluster().resource()).orElse(null),
                Managers.deployer(chain.cluster().resource()).orElse(null),
                new RolloutHold(name).fallback(chain.cluster()).orElse(null),
                chain.workload()
                        .map(found -> ClusterObject.templateAnnotations(found).get(Release.RESTART))
                        .orElse(null),
                chain.unpropagated().or(chain::unsettled).orElse(null),
                null,
                null,
                null);
        return new ComponentState(
                kubernetes,
                ref,
                name(),
                workload,
                chain.cluster().resource(),
                pod,
                chain.expected(),
                chain.pods(),
                chain.outdated().stream().map(Pods::name).collect(Collectors.toSet()),
                object.nameOf(name) + "-headless",
                new Ordinals(object.nameOf(name), 0, volumes));
    }

    @Override
    public List<Watchable<? extends HasMetadata>> watched() {
        return List.of(
                object.api().pods().inNamespace(object.ref().namespace()).withLabelSelector(object.podSelector(name)),
                object.resource(),
                object.resourceOf(object.release().workload(), name));
    }

    @Override
    public Optional<Obstacle> scalingObstacle(int replicas) {
        int least = Math.max(1, definition.replicasLimit().path("minReplicas").asInt(1));
        int most = definition.replicasLimit().path("maxReplicas").asInt(Integer.MAX_VALUE);
        if (replicas == 0) {
            return Obstacle.of("KubeBlocks may delete the volumes of the members that it removes; use dbops stop");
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
            holdingStrategy().ifPresent(holding -> new RolloutHold(name).take(draft, holding, fallback));
        });
        if (holdingStrategy().isEmpty() && to.equals(fallback)) {
            StuckPods.remove(object, name);
        }
    }

    @Override
    public void releaseRollout() {
        object.release()
                .holdingStrategy()
                .ifPresent(holding -> object.edit(draft -> new RolloutHold(name).release(draft, holding)));
    }

    /** A mark cannot be taken back: KubeBlocks would restart the pods again. */
    @Override
    public void markRestart(@Nullable String mark) {
        if (mark != null) {
            object.release().markRestart(object, name, mark);
        }
    }

    /** KubeBlocks grows the claims. */
    @Override
    public void requestVolumeSize(String volume, List<String> claims, String size) {
        object.edit(draft -> {
            if (!(Document.named(draft.component(name).path("volumeClaimTemplates"), volume)
                    instanceof ObjectNode template)) {
                throw new PermanentFailure(
                        volume + " is not one of the volumeClaimTemplates of " + name + "; grow its claim directly");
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

    /** dbops replaces the pods itself where it can both move the primary and keep KubeBlocks from rolling them. */
    private Optional<JsonNode> holdingStrategy() {
        boolean sharedVersion = definition.versions() instanceof Versions.OfCluster;
        return engine.promoter().handoverObstacle().isPresent() || sharedVersion
                ? Optional.empty()
                : object.release().holdingStrategy();
    }

    private Set<Workload.Trait> traits(Chain chain, List<String> volumes) {
        Set<Workload.Trait> traits = EnumSet.of(Workload.Trait.OPERATED);
        if (definition.versions() instanceof Versions.OfCluster) {
            traits.add(Workload.Trait.SHARES_VERSION);
        }
        if (chain.workload()
                .filter(found -> !found.text("/spec/podManagementPolicy").equals("Parallel"))
                .isPresent()) {
            traits.add(Workload.Trait.STOPS_IN_ORDER);
        }
        if (!volumes.isEmpty()) {
            traits.add(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER);
            if (!chain.spec()
                    .at("/persistentVolumeClaimRetentionPolicy/whenScaled")
                    .asText()
                    .equals("Retain")) {
                traits.add(Workload.Trait.RETIRES_CLAIMS);
            }
        }
        return traits;
    }

    /** The Cluster sets the resources of the first container alone. */
    private Template template(JsonNode clusterSpec, PodSpec pod) {
        Container first = pod.getContainers().get(0);
        JsonNode resources =
                Document.named(clusterSpec.path("componentSpecs"), name).path("resources");
        Resources sizes = new Resources(
                Document.textsByKey(resources.path("requests")), Document.textsByKey(resources.path("limits")));
        return new Template(
                List.of(new Template.ContainerSpec(first.getName(), requireNonNullElse(first.getImage(), ""), sizes)),
                definition.versions().chosen(clusterSpec, name),
                List.of());
    }

    private void write(TemplateValue value, ClusterObject.Draft draft) {
        if (value instanceof TemplateValue.ServiceVersion version) {
            definition.versions().choose(draft, name, version.version());
        } else if (value instanceof TemplateValue.Sizing sizing) {
            ObjectNode resources = draft.component(name).withObjectProperty("resources");
            resources.remove(List.of("requests", "limits"));
            sizing.resources()
                    .requests()
                    .forEach((resource, amount) ->
                            resources.withObjectProperty("requests").put(resource, amount));
            sizing.resources()
                    .limits()
                    .forEach((resource, amount) ->
                            resources.withObjectProperty("limits").put(resource, amount));
        } else {
            throw new Refusal("KubeBlocks takes images from the service version; use --service-version");
        }
    }
}
