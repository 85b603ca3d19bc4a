package dev.dbops.platform.kubeblocks;

import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Resources;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Templates;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.stream.Stream;

/** Whether a pod predates its template. An InstanceSet's revision leaves out images and resources, so those are compared too. */
final class Staleness {
    private Staleness() {}

    static boolean isOutdated(Pod pod, Document workload, PodSpec template) {
        String revision = workload.at("/status/updateRevisions")
                .path(Pods.name(pod))
                .asText(workload.text("/status/updateRevision"));
        if (!revision.isEmpty()
                && Pods.label(pod, "controller-revision-hash")
                        .filter(hash -> !hash.equals(revision))
                        .isPresent()) {
            return true;
        }
        Container first = template.getContainers().get(0);
        return Stream.concat(template.getInitContainers().stream(), template.getContainers().stream())
                .anyMatch(wanted -> Stream.concat(
                                pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                        .filter(running -> running.getName().equals(wanted.getName()))
                        .anyMatch(running -> !image(running).equals(image(wanted))
                                || (wanted.equals(first) && !sameSize(running, wanted))));
    }

    /** Admission may have put another registry in front. */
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

    /** The API server gives a pod its limit as its request, where it asks for none. */
    private static String request(Resources resources, String resource) {
        return resources.requests().getOrDefault(resource, limit(resources, resource));
    }
}
