package dev.dbops.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.Resources;
import dev.dbops.cluster.Template;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;

/** Changes a value in a pod template. */
public final class TemplatePatches {
    private TemplatePatches() {}

    /** Whether the pod template still has to be changed. Fails if someone else has set a value other than {@code from} or {@code to}. */
    public static boolean isDue(TemplateValue from, TemplateValue to, Template present, String title) {
        if (!to.holdsIn(present) && !from.holdsIn(present)) {
            throw new PermanentFailure("someone else has meanwhile set " + title + " to "
                    + from.readFrom(present).describe()
                    + "; dbops does not overwrite that, so try again if you still want the change");
        }
        return !to.holdsIn(present);
    }

    static void write(TemplateValue value, Template present, Patch patch) {
        if (value instanceof TemplateValue.Image image) {
            image.containers().forEach(name -> container(name, present, patch).put("image", image.image()));
        } else if (value instanceof TemplateValue.Sizing sizing) {
            resize(container(sizing.container(), present, patch), present, sizing);
        } else {
            throw new Refusal("a StatefulSet or Deployment cannot be given " + value.describe() + "; use --image");
        }
    }

    /** Adds the new requests and limits to a patch. {@code parent} is the JSON object in the patch that gets the "resources" field. */
    public static void resize(ObjectNode parent, Template present, TemplateValue.Sizing sizing) {
        Resources old = present.container(sizing.container()).resources();
        Resources wanted = sizing.resources();
        replace(parent.withObject("/resources/requests"), old.requests(), wanted.requests());
        replace(parent.withObject("/resources/limits"), old.limits(), wanted.limits());
    }

    private static ObjectNode container(String name, Template present, Patch patch) {
        var containers = patch.at("/spec/template/spec").withArrayProperty(present.listOf(name));
        return containers.addObject().put("name", name);
    }

    private static void replace(ObjectNode amounts, Map<String, String> old, Map<String, String> wanted) {
        old.keySet().forEach(amounts::putNull);
        wanted.forEach(amounts::put);
    }

    /** Deletes the outdated pods that are not Ready. Operators replace only Ready pods, so a rollback would otherwise never finish. */
    public static void deleteStuck(KubernetesClient api, List<Pod> outdated) {
        for (Pod pod : outdated) {
            if (!Pods.ready(pod) && !Pods.terminating(pod)) {
                Patch.deleteIfUnchanged(api, pod);
            }
        }
    }
}
