package dev.dbops.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pod is on the node a, in zone 1. The node b is in zone 2, and has a fellow member that asks for one of its two CPUs. */
class PlacementTest {
    private static final String FELLOWS = "labelSelector: {matchLabels: {app: db}}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            priority: 0 | {} |
            priority: 0 | {unschedulable: true} | b is cordoned
            priority: 0 | {taints: [{key: gpu, effect: NoSchedule}]} | b has the taint gpu
            priority: 0 | {taints: [{key: gpu, effect: PreferNoSchedule}]} |
            tolerations: [{key: gpu, value: x}] | {taints: [{key: gpu, value: x, effect: NoExecute}]} |
            tolerations: [{key: gpu, value: y1}] | {taints: [{key: gpu, value: x, effect: NoExecute}]} | taint gpu
            nodeSelector: {zone: z1} | {} | node selector
            affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: NotIn, values: [z2]}]}]}}} | {} | affinity
            affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [b]}]}]}}} | {} |
            affinity: {podAntiAffinity: {REQUIRED: [{topologyKey: zone, FELLOWS}]}} | {} | anti-affinity
            affinity: {podAntiAffinity: {REQUIRED: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}}]}} | {} |
            affinity: {podAffinity: {REQUIRED: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}}]}} | {} | required pod affinity
            topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, FELLOWS}] | {} | spread constraint on zone
            topologySpreadConstraints: [{maxSkew: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, FELLOWS}] | {} |
            topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, FELLOWS}] | {} |
            containers: [{resources: {requests: {cpu: 600m}}}, {resources: {requests: {cpu: 400m}}}] | {} |
            containers: [{resources: {requests: {cpu: 600m}}}, {resources: {requests: {cpu: 401m}}}] | {} | too little cpu
            initContainers: [{resources: {requests: {cpu: 2}}}] | {} | too little cpu
            resources: {requests: {cpu: 1100m}}, containers: [{resources: {requests: {cpu: 600m}}}] | {} | too little cpu
            resources: {requests: {cpu: 1}}, containers: [{resources: {requests: {cpu: 600m}}}] | {} |
            overhead: {cpu: 401m}, containers: [{resources: {requests: {cpu: 600m}}}] | {} | too little cpu
            topologySpreadConstraints: [{maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, FELLOWS}] | {} | spread constraint on zone
            """)
    void theSchedulersHardRulesAreForetold(String spec, String otherNode, String whyUnschedulable) {
        Optional<String> found = whyUnschedulable(spec, otherNode, List.of());

        if (whyUnschedulable == null) {
            assertThat(found).isEmpty();
        } else {
            assertThat(found).hasValueSatisfying(words -> assertThat(words).contains(whyUnschedulable));
        }
    }

    @Test
    void aVolumeTiesItOnlyIfNoOtherNodeReachesIt() {
        assertThat(whyUnschedulable("priority: 0", "{}", List.of(volume("z1")))).hasValue("has a local volume, disk");
        assertThat(whyUnschedulable("priority: 0", "{}", List.of(volume("z1, z2"))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            priority: 0 | {} |
            priority: 0 | {unschedulable: true} | is cordoned
            tolerations: [{operator: Exists}] | {unschedulable: true} |
            priority: 0 | {taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}]} | has the taint karpenter.sh/disrupted
            nodeSelector: {zone: z2} | {} | does not match the pod's node selector or affinity
            """)
    void itsOwnNodeMayBarAPod(String spec, String ownNode, String why) {
        assertThat(Placement.whyExcluded(pod("a", spec), node("a", "z1", ownNode)))
                .isEqualTo(Optional.ofNullable(why));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hostPath: {path: /d} | /data | priority: 0 | data
            hostPath: {path: /d} | /data | nodeSelector: {zone: z1} |
            hostPath: {path: /d} | /data | nodeSelector: {zone: z2} | data
            hostPath: {path: /d} | /var/log/db | priority: 0 |
            persistentVolumeClaim: {claimName: c} | /data | priority: 0 |
            """)
    void aHostPathIsLeftBehindUnlessThePodCanGoNowhereElse(String source, String path, String rules, String volume) {
        Pod pod = pod(
                "a",
                rules + ", volumes: [{name: data, " + source
                        + "}], containers: [{volumeMounts: [{name: data, mountPath: " + path + "}]}]");
        List<Node> nodes = List.of(node("a", "z1", "{unschedulable: true}"), node("b", "z2", "{}"));

        assertThat(new Placement(pod, List.of(), nodes, List.of(), node -> List.of()).hostPathLeftBehind())
                .isEqualTo(Optional.ofNullable(volume));
    }

    private static Optional<String> whyUnschedulable(String spec, String otherNode, List<PersistentVolume> volumes) {
        List<Pod> fellow = List.of(pod("b", "containers: [{resources: {requests: {cpu: 1}}}]"));
        return new Placement(
                        pod("a", spec),
                        volumes,
                        List.of(node("a", "z1", "{}"), node("b", "z2", otherNode)),
                        fellow,
                        node -> fellow)
                .whyUnschedulable();
    }

    private static Pod pod(String node, String spec) {
        return parse(
                "metadata: {name: db, labels: {app: db}}\nspec: {nodeName: " + node + ", " + spec + "}", Pod.class);
    }

    private static Node node(String name, String zone, String spec) {
        return parse(
                "metadata: {name: " + name + ", labels: {zone: " + zone + "}}\nspec: " + spec
                        + "\nstatus: {allocatable: {cpu: 2, pods: 9}, conditions: [{type: Ready, status: 'True'}]}",
                Node.class);
    }

    private static PersistentVolume volume(String zones) {
        return parse(
                "metadata: {name: disk}\nspec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: ["
                        + zones + "]}]}]}}}",
                PersistentVolume.class);
    }

    private static <T> T parse(String yaml, Class<T> type) {
        return new KubernetesSerialization()
                .unmarshal(
                        yaml.replace("REQUIRED", "requiredDuringSchedulingIgnoredDuringExecution")
                                .replace("FELLOWS", FELLOWS),
                        type);
    }
}
