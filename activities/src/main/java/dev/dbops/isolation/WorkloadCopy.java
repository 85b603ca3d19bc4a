package dev.dbops.isolation;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.dbops.cluster.Names;
import dev.dbops.copy.Copy;
import dev.dbops.copy.CopyActivities;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the manifests of a copy of a StatefulSet or Deployment. It takes over only what it knows to be harmless: no label, no annotation of a
 * deploy tool, no sidecar and no writable volume. What cannot be made safe is refused.
 */
public final class WorkloadCopy {
    private static final Pattern KEPT_ON_WORKLOAD = Pattern.compile("dbops\\.dev/(engine|data-directory|approval)");

    /** Annotations without which a pod may not start, or would be less confined. */
    private static final Pattern KEPT_ON_POD = Pattern.compile(
            "(.*\\.)?(vault\\.hashicorp\\.com|istio\\.io|linkerd\\.io|security\\.(alpha|beta)\\.kubernetes\\.io)/.*");

    private static final Pattern WRITES_ELSEWHERE = Pattern.compile(
            "(?<![-\\w.])(wal-[ge]|pgbackrest|barman-[-\\w]+|pg_probackup|xtrabackup|maria(db-)?backup"
                    + "|restic|rclone|rsync|gsutil|azcopy|aws +s3|crond?|supercronic|kubectl|patronictl)(?![-\\w./:=])");

    private final Namespace namespace;
    private final Copy copy;
    private final HasMetadata source;
    private final PodTemplateSpec original;
    private final List<String> sourceMembers;
    private final int members;
    private final PodSpec pod;
    private final Map<String, String> renamed = new HashMap<>();

    /** {@code size} is the source's number of members when it runs. */
    public WorkloadCopy(Namespace namespace, Copy copy, HasMetadata source, int size) {
        this.namespace = namespace;
        this.copy = copy;
        this.source = source;
        this.original = source instanceof StatefulSet set
                ? set.getSpec().getTemplate()
                : ((Deployment) source).getSpec().getTemplate();
        int first = source instanceof StatefulSet set && set.getSpec().getOrdinals() != null
                ? Objects.requireNonNullElse(set.getSpec().getOrdinals().getStart(), 0)
                : 0;
        this.sourceMembers = ordinals(Pods.name(source), first, size);
        this.members = copy.scratch() ? 1 : size;
        this.pod = new PodSpecBuilder(original.getSpec()).build();
    }

    /** Returns the manifests, after {@code engine} has made its own changes to the template. */
    public CopyManifests build(String container, SourceAddresses addresses, Consumer<CopyTemplate> engine) {
        Container database = pod.getContainers().stream()
                .filter(each -> each.getName().equals(container))
                .findFirst()
                .orElseThrow();
        CopyPod edits = new CopyPod(copy, pod, source, original.getMetadata(), sourceMembers, headless());
        List<String> sidecars = edits.dropSidecars(database);
        CopyVolumes volumes = new CopyVolumes(namespace, copy, this::rename);
        edits.inlinePodFields();
        List<MountedData> data = volumes.copyData(pod);
        CopyTemplate template = new CopyTemplate(copy, Namespace.title(source), pod, database, data);
        if (!sidecars.isEmpty()) {
            template.note(copy.title() + " runs without the sidecars " + Names.list(sidecars)
                    + ", which could act on the source or its backups");
        }
        List<HasMetadata> objects = new ArrayList<>(volumes.copyClaims(pod, template));
        if (!copy.scratch()
                && objects.isEmpty()
                && !(source instanceof StatefulSet set
                        && !set.getSpec().getVolumeClaimTemplates().isEmpty())) {
            throw template.refusal(
                    "spec.template.spec.volumes",
                    "has no PVC, so " + copy.title() + " would lose its data with its pod");
        }
        edits.useImage(database);
        edits.confine(template, addresses);
        engine.accept(template);
        template.refuseAtStartup(
                WRITES_ELSEWHERE,
                "runs a backup or cluster tool, which could act on the source or its archive; move that to a sidecar or a Job");

        CopyNetwork network =
                new CopyNetwork(namespace, copy, original.getMetadata().getLabels());
        for (MountedData each : data) {
            objects.add(each.build(copy));
            if (!copy.scratch() && !each.editedSecretKeys().isEmpty()) {
                template.note(
                        "Secret " + each.name() + " is " + each.title() + " with " + Names.list(each.editedSecretKeys())
                                + " edited to isolate the copy, so never recreate it from the source's");
            }
        }
        objects.addAll(template.added());
        objects.add(network.headless(headless()));
        network.services(this::rename).stream()
                .filter(service -> !Pods.name(service).equals(headless()))
                .forEach(objects::add);
        objects.addAll(network.policies(CopyTemplate.labels(copy)));
        objects.add(source instanceof StatefulSet set ? statefulSet(set, volumes, template) : deployment());
        return new CopyManifests(
                objects,
                template.generated(),
                template.reserved(),
                podLabels(template.roleLabel()),
                new CopyActivities.Planned(members, database.getImage(), template.notes()));
    }

    private StatefulSet statefulSet(StatefulSet set, CopyVolumes volumes, CopyTemplate template) {
        List<PersistentVolumeClaim> claims = set.getSpec().getVolumeClaimTemplates().stream()
                .map(each -> volumes.claimTemplate(each, sourceMembers))
                .toList();
        for (String member : ordinals(copy.name(), 0, members)) {
            // Created here, so that the StatefulSet cannot adopt a PVC that an earlier cluster of this name left.
            claims.forEach(claim -> template.generate(volumes.claim(Pods.name(claim) + "-" + member, claim.getSpec())));
            template.reserve(new PodBuilder()
                    .withMetadata(CopyTemplate.metadata(copy, member))
                    .build());
        }
        return new StatefulSetBuilder()
                .withMetadata(workloadMetadata())
                .withNewSpec()
                .withReplicas(members)
                .withServiceName(headless())
                .withPodManagementPolicy(set.getSpec().getPodManagementPolicy())
                .withNewUpdateStrategy()
                .withType(
                        set.getSpec().getUpdateStrategy() == null
                                ? null
                                : set.getSpec().getUpdateStrategy().getType())
                .endUpdateStrategy()
                .withNewSelector()
                .withMatchLabels(CopyTemplate.labels(copy))
                .endSelector()
                .withTemplate(podTemplate())
                .withVolumeClaimTemplates(claims)
                .endSpec()
                .build();
    }

    private Deployment deployment() {
        pod.setHostname(copy.name());
        pod.setSubdomain(headless());
        return new DeploymentBuilder()
                .withMetadata(workloadMetadata())
                .withNewSpec()
                .withReplicas(members)
                .withNewStrategy()
                .withType("Recreate")
                .endStrategy()
                .withNewSelector()
                .withMatchLabels(CopyTemplate.labels(copy))
                .endSelector()
                .withTemplate(podTemplate())
                .endSpec()
                .build();
    }

    private ObjectMeta workloadMetadata() {
        ObjectMeta metadata = CopyTemplate.metadata(copy, copy.name());
        metadata.setAnnotations(new TreeMap<>(Maps.filterKeys(
                source.getMetadata().getAnnotations(),
                key -> KEPT_ON_WORKLOAD.matcher(key).matches())));
        return metadata;
    }

    private PodTemplateSpec podTemplate() {
        return new PodTemplateSpecBuilder()
                .withNewMetadata()
                .withLabels(CopyTemplate.labels(copy))
                .withAnnotations(new TreeMap<>(Maps.filterKeys(
                        original.getMetadata().getAnnotations(),
                        key -> KEPT_ON_POD.matcher(key).matches())))
                .endMetadata()
                .withSpec(pod)
                .build();
    }

    private List<Map<String, String>> podLabels(@Nullable String roleLabel) {
        List<Map<String, String>> all = new ArrayList<>();
        for (int index = 0; index < members; index++) {
            Map<String, String> labels = CopyTemplate.labels(copy);
            if (source instanceof StatefulSet) {
                labels.putAll(Map.of(
                        "statefulset.kubernetes.io/pod-name",
                        copy.name() + "-" + index,
                        "apps.kubernetes.io/pod-index",
                        String.valueOf(index)));
            }
            all.add(labels);
            if (roleLabel != null) {
                for (String role : List.of("master", "primary", "replica")) {
                    all.add(ImmutableMap.<String, String>builder()
                            .putAll(labels)
                            .put(roleLabel, role)
                            .buildKeepingLast());
                }
            }
        }
        return all;
    }

    private String headless() {
        return source instanceof StatefulSet set
                        && !Strings.isNullOrEmpty(set.getSpec().getServiceName())
                        && !set.getSpec().getServiceName().equals(Pods.name(source))
                ? rename(set.getSpec().getServiceName())
                : copy.name() + "-members";
    }

    /** Returns the copy's name for an object of the source: pg-primary becomes NEW-primary, and any other name gets NEW as a prefix. */
    private String rename(String name) {
        return renamed.computeIfAbsent(name, absent -> {
            String wanted = Stream.of(Pods.name(source), copy.source().name())
                    .filter(prefix -> (name + "-").startsWith(prefix + "-"))
                    .findFirst()
                    .map(prefix -> copy.name() + name.substring(prefix.length()))
                    .orElse(copy.name() + "-" + name);
            return Digests.dnsLabel(renamed.containsValue(wanted) ? wanted + "." + name : wanted);
        });
    }

    private static List<String> ordinals(String name, int first, int count) {
        return IntStream.range(first, first + count)
                .mapToObj(index -> name + "-" + index)
                .toList();
    }
}
