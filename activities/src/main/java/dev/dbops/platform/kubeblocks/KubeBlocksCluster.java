package dev.dbops.platform.kubeblocks;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentSpec;
import dev.dbops.engine.RoleBlind;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Document;
import dev.dbops.platform.StopRecords;
import dev.dbops.spi.BackupMethod;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.steps.WorkloadActivities.Size;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A KubeBlocks Cluster. All of its components are stopped or started by a single patch.
 *
 * @param definitions a cache of the add-on's definitions, by component name
 */
record KubeBlocksCluster(
        ClusterObject object, Document found, EngineKind.Finder engines, Map<String, Definition> definitions)
        implements ManagedCluster {

    @Override
    public String platform() {
        return "KubeBlocks " + object.release().number();
    }

    @Override
    public List<ManagedComponent> components() {
        return names().stream().map(this::component).toList();
    }

    @Override
    public ManagedComponent component(String name) {
        if (!names().contains(name)) {
            throw new PermanentFailure("the component " + name + " no longer exists");
        }
        Definition definition =
                definitions.computeIfAbsent(name, absent -> object.release().definition(object, found, name));
        return new KubeBlocksComponent(object, name, definition, engine(name, definition));
    }

    @Override
    public Availability availability() {
        return Phases.of(found, object.release().stopping());
    }

    /** Reads the Cluster again. The add-on's ComponentDefinitions are large, so they stay cached until the Cluster's spec changes. */
    @Override
    public Optional<ManagedCluster> readAgain() {
        return Optional.ofNullable(object.resource().get()).map(Document::of).map(now -> {
            boolean sameSpec = found.observed() && now.generation() == found.generation();
            return new KubeBlocksCluster(object, now, engines, sameSpec ? definitions : new ConcurrentHashMap<>());
        });
    }

    @Override
    public List<HasMetadata> resources() {
        return List.of(found.resource());
    }

    @Override
    public void stop(List<String> components, Map<String, StopRecord> records) {
        object.edit(draft -> {
            records.forEach((name, record) -> {
                if (object.release().stopping().replicas(draft.component(name)) > 0) {
                    StopRecords.write(draft.patch(), name, record);
                }
            });
            object.release().stopping().stop(draft, components);
        });
    }

    @Override
    public Optional<BackupMethod> operatorBackup(@Nullable String choice) {
        return ClusterBackup.of(object, found, choice);
    }

    @Override
    public String backupAdvice() {
        return ClusterBackup.ADVICE;
    }

    @Override
    public void start(List<Size> sizes) {
        object.edit(draft -> object.release().stopping().start(draft, sizes));
    }

    @Override
    public void forgetStop(List<String> components) {
        object.edit(draft -> {
            object.release().stopping().forget(draft, components);
            components.forEach(name -> StopRecords.remove(draft.before().resource(), draft.patch(), name));
        });
    }

    private Engine engine(String name, Definition definition) {
        boolean labelsOnly = Pods.hasAnnotation(found.resource(), KubeBlocksEngine.ANNOTATION, "none");
        List<ComponentSpec> specs = labelsOnly
                ? List.of()
                : names().stream().flatMap(this::componentSpec).toList();
        Optional<Engine> database = specs.stream()
                .filter(componentSpec -> componentSpec.component().equals(name))
                .map(componentSpec -> engines.recognise(componentSpec, specs))
                .findFirst();
        if (definition.primaryRole() == null) {
            return database.filter(engine -> engine.topology() == Topology.LEADERLESS)
                    .orElseGet(() -> RoleBlind.of(definition.pod(), List.of()));
        }
        Optional<Engine> withRoles = database.filter(engine -> engine.topology().hasRoles());
        return new KubeBlocksEngine(object.release(), definition, withRoles, labelsOnly);
    }

    private Stream<ComponentSpec> componentSpec(String component) {

        return object.workload(component).stream().map(workload -> {
            PodSpec pod = Definition.podSpec(workload.at("/spec/template/spec"));
            return new ComponentSpec(component, workload.resource(), pod, object.podSelector(component));
        });
    }

    private List<String> names() {
        return Document.names(found.at(ClusterObject.SPECS));
    }
}
