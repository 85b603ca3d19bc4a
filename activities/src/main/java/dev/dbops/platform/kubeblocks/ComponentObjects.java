package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Resources;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Templates;
import dev.dbops.platform.Document;
import dev.dbops.workload.Ordinals;
import dev.dbops.workload.TemplatePatches;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One KubeBlocks component's Cluster, Component, workload and pods, read together. A spec change propagates through them in that order. */
record ComponentObjects(
        Release release,
        String name,
        Document cluster,
        Optional<Document> component,
        Optional<Document> workload,
        List<Pod> pods) {
    private static final String GENERATION = "kubeblocks.io/generation";

    static ComponentObjects read(ClusterObject object, String name) {
        Release release = object.release();
        Document cluster = object.read();
        Optional<Document> component = release.component().flatMap(kind -> object.find(kind, name));
        Optional<Document> workload = object.workload(name);
        List<Pod> pods = Lookup.list(object.api().pods(), object.ref().namespace(), object.podSelector(name));
        // Keep only the pods named like members, because the pods of backups and other Jobs carry the same labels.
        return new ComponentObjects(
                release, name, cluster, component, workload, Ordinals.among(pods, object.nameOf(name)));
    }

    /** Waits for the rolled-back template to reach the workload, then deletes the pods that the change broke. */
    static void deleteStuckPods(ClusterObject object, String component) {
        ComponentObjects restored = object.waitFor("KubeBlocks to reconcile the rollback", object.resource())
                .until(() -> {
                    ComponentObjects now = read(object, component);
                    return Finding.unless(now.unpropagated(), now);
                });
        TemplatePatches.deleteStuck(object.api(), restored.outdated());
    }

    JsonNode spec() {
        JsonNode spec = Document.named(cluster.at(ClusterObject.SPECS), name);
        if (spec.isMissingNode()) {
            throw new PermanentFailure("the component " + name + " no longer exists");
        }
        return spec;
    }

    int replicas() {
        return release.stopping().replicas(spec());
    }

    List<String> expected() {
        return OfflineInstances.roster(cluster.name() + "-" + name, spec()).members(replicas());
    }

    Optional<PodSpec> template() {
        return workload.map(found -> Definition.podSpec(found.at("/spec/template/spec")));
    }

    List<Pod> outdated() {
        PodSpec template = template().orElse(null);
        return pods.stream()
                .filter(pod -> template != null && isOutdated(pod, workload.orElseThrow(), template))
                .toList();
    }

    /** Reports a pending change until KubeBlocks has propagated the Cluster's spec to the workload, since a new pod would still get the old spec. */
    Optional<Pending> unpropagated() {
        Document child = component.orElse(null);
        if (!cluster.observed()) {
            return Phases.unreconciled(cluster, "the Cluster");
        } else if (child != null && (!child.observed() || madeFrom(child) < cluster.generation())) {
            return Phases.unreconciled(child, "its Component");
        }
        long generation = child == null ? cluster.generation() : release.generationOnWorkload(cluster, child);
        return workload.filter(found -> !found.observed()
                        || madeFrom(found) < generation
                        || found.at("/spec/replicas").asInt() != replicas())
                .map(found -> new Pending("KubeBlocks has not yet passed the change on to its "
                        + release.workload().name()));
    }

    /** Reports a pending change while the pods are done but KubeBlocks' status.phase lags, since that phase would block the next operation. */
    Optional<Pending> unsettled() {
        String phase = cluster.at("/status/components").path(name).path("phase").asText();
        boolean done = pods.size() == replicas()
                && pods.stream().allMatch(Pods::ready)
                && outdated().isEmpty();
        boolean trailing = Phases.PASSING.contains(phase) || (replicas() > 0 && phase.equals(Phases.STOPPED));
        return done && trailing ? Pending.of("KubeBlocks still reports " + name + " as " + phase) : Optional.empty();
    }

    private static long madeFrom(Document object) {
        return Pods.annotation(object.resource(), GENERATION)
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .orElse(Long.MAX_VALUE);
    }

    /** Whether the pod differs from its template. Compares images and resources too, because an InstanceSet's revision hash ignores them. */
    private static boolean isOutdated(Pod pod, Document workload, PodSpec template) {
        String revision = workload.at("/status/updateRevisions")
                .path(Pods.name(pod))
                .asText(workload.text("/status/updateRevision"));
        if (!revision.isEmpty() && Ordinals.hasOtherRevision(pod, revision)) {
            return true;
        }
        Container first = template.getContainers().get(0);
        for (Container wanted : Pods.allContainers(template)) {
            for (Container running : Pods.allContainers(pod.getSpec())) {
                if (running.getName().equals(wanted.getName())
                        && (!image(running).equals(image(wanted))
                                || (wanted.equals(first) && !sameSize(running, wanted)))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Returns the container's image name and tag without the registry, which an admission webhook may have rewritten. */
    private static String image(Container container) {
        return String.valueOf(container.getImage()).replaceAll(".*/", "");
    }

    private static boolean sameSize(Container running, Container wanted) {
        Resources has = Templates.resources(running.getResources());
        Resources wants = Templates.resources(wanted.getResources());
        return Stream.of("cpu", "memory")
                .allMatch(resource -> Quantities.compare(limit(has, resource), limit(wants, resource)) == 0
                        && Quantities.compare(request(has, resource), request(wants, resource)) == 0);
    }

    private static String limit(Resources resources, String resource) {
        return resources.limits().getOrDefault(resource, "0");
    }

    /** Returns the CPU or memory request, or the limit if no request is set, as the API server would default it. */
    private static String request(Resources resources, String resource) {
        return resources.requests().getOrDefault(resource, limit(resources, resource));
    }
}
