package dev.dbops.workload;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.component.ComponentState.Layout;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Templates;
import dev.dbops.spi.Engine;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A StatefulSet. dbops replaces its pods itself, with the update strategy set to OnDelete while the template changes. A plug-in for an operator can
 * extend this class and override the methods that write.
 */
public class StatefulSetComponent extends WorkloadComponent<StatefulSet> {
    private static final RolloutHold HOLD = new RolloutHold(RolloutHold.ANNOTATION, "updateStrategy");

    public StatefulSetComponent(KubernetesClient api, ComponentSpec componentSpec, Engine engine) {
        super(api, componentSpec, engine, api.apps().statefulSets(), (StatefulSet) componentSpec.resource());
    }

    @Override
    int replicas(StatefulSet set) {
        return requireNonNullElse(set.getSpec().getReplicas(), 1);
    }

    @Override
    PodTemplateSpec template(StatefulSet set) {
        return set.getSpec().getTemplate();
    }

    @Override
    ComponentState state(Kubernetes kubernetes, ClusterRef ref, StatefulSet set, List<Pod> selected) {
        StatefulSetSpec spec = set.getSpec();
        PodSpec podSpec = spec.getTemplate().getSpec();
        StatefulSetStatus status = requireNonNullElse(set.getStatus(), new StatefulSetStatus());
        Integer start = spec.getOrdinals() == null ? null : spec.getOrdinals().getStart();
        List<Pod> pods = Ordinals.among(selected, Pods.name(set));
        String hash = status.getUpdateRevision();
        Set<String> outdated = outdated(pods, status);
        List<String> volumes = Pods.names(spec.getVolumeClaimTemplates());
        Layout layout = new Ordinals(Pods.name(set), requireNonNullElse(start, 0), volumes);
        List<String> expected =
                IntStream.range(0, replicas(set)).mapToObj(layout::member).toList();
        TemplateValue fallback = HOLD.fallback(set, Templates.of(podSpec, null));
        Optional<Pending> pending = unobserved(set, status.getObservedGeneration());
        var revision = new Workload.Revision(requireNonNullElse(hash, ""), isOnDelete(set));
        Workload workload = describe(
                set, Workload.ReplacedBy.BY_DBOPS, traits(spec), fallback, pending, pacing(spec, expected), revision);
        String service = spec.getServiceName();
        return new ComponentState(
                kubernetes, ref, name(), workload, set, podSpec, expected, pods, outdated, service, layout);
    }

    private static boolean isOnDelete(StatefulSet set) {
        return "OnDelete".equals(set.getSpec().getUpdateStrategy().getType());
    }

    @Override
    void holdRollout(StatefulSet set, TemplateValue applied, TemplateValue fallback, Patch patch) {

        JsonNode wanted = HOLD.content(set, set.getSpec().getUpdateStrategy(), fallback, applied);
        if (!HOLD.saved(set).equals(wanted) || !isOnDelete(set)) {
            patch.annotate(HOLD.annotation(), wanted.toString());
            patch.at("/spec/updateStrategy").put("type", "OnDelete").putNull("rollingUpdate");
        }
    }

    @Override
    public void releaseRollout() {
        edit((set, patch) -> {
            if (held(set)) {
                JsonNode strategy = HOLD.savedStrategy(set);
                patch.annotate(HOLD.annotation(), null);
                if (isOnDelete(set)) { // keep a strategy that someone else set
                    if (!strategy.path("type").asText().equals("OnDelete")) {
                        requireRolledOut(set);
                    }
                    patch.at("/spec").set("updateStrategy", strategy);
                }
            }
        });
    }

    /** Fails if a pod is outdated, because under RollingUpdate Kubernetes would delete it at once, even if it is the primary. */
    private void requireRolledOut(StatefulSet set) {
        StatefulSetStatus status = requireNonNullElse(set.getStatus(), new StatefulSetStatus());
        unobserved(set, status.getObservedGeneration()).ifPresent(pending -> {
            throw new IllegalStateException(pending.reason()); // the activity is retried
        });
        List<Pod> pods = Ordinals.among(Lookup.list(api.pods(), namespace, componentSpec.selector()), Pods.name(set));
        Set<String> outdated = outdated(pods, status);
        if (!outdated.isEmpty()) {
            throw new PermanentFailure(
                    title()
                            + " stays at updateStrategy OnDelete, because its pod template has a change that has not reached "
                            + Names.list(outdated.stream().sorted().toList())
                            + ", and Kubernetes would restart the primary with no switchover; the next dbops operation applies that change, the primary last");
        }
    }

    private static Set<String> outdated(List<Pod> pods, StatefulSetStatus status) {
        String hash = status.getUpdateRevision();
        return Pods.namesWhere(pods, pod -> hash != null && Ordinals.hasOtherRevision(pod, hash));
    }

    @Override
    boolean keepsFields(StatefulSet set) {
        return super.keepsFields(set) || held(set);
    }

    /** Whether a dbops operation is changing the template, or ended before it had finished. */
    public static boolean held(StatefulSet set) {
        return HOLD.isOn(set);
    }

    /** Returns the StatefulSet's partition and minReadySeconds, or null if both are 0. Partition N pins the first N pods, whatever their ordinals. */
    private static Workload.@Nullable Pacing pacing(StatefulSetSpec spec, List<String> expected) {
        int partition = Optional.ofNullable(spec.getUpdateStrategy())
                .map(strategy -> strategy.getRollingUpdate())
                .map(rolling -> rolling.getPartition())
                .orElse(0);
        int minReady = requireNonNullElse(spec.getMinReadySeconds(), 0);
        List<String> pinned = expected.stream().limit(partition).toList();
        return partition == 0 && minReady == 0 ? null : new Workload.Pacing(partition, pinned, minReady);
    }

    private static Set<Workload.Trait> traits(StatefulSetSpec spec) {
        Set<Workload.Trait> traits = EnumSet.noneOf(Workload.Trait.class);
        if (!"Parallel".equals(spec.getPodManagementPolicy())) {
            traits.add(Workload.Trait.STOPS_IN_ORDER);
        }
        if (!spec.getVolumeClaimTemplates().isEmpty()) {
            traits.add(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER);
            var retention = spec.getPersistentVolumeClaimRetentionPolicy();
            if (retention != null && "Delete".equals(retention.getWhenScaled())) {
                traits.add(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED);
            }
        }
        return traits;
    }
}
