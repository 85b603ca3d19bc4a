package dev.dbops.revision;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Scope;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.rollout.RevisionActivities;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads a StatefulSet's ControllerRevisions. */
public record LiveRevisionActivities(Clusters clusters) implements RevisionActivities {
    private static final int MOST_LINES = 12;

    @Override
    public void awaitRevision(Scope scope) {
        LiveComponent live = clusters.component(scope);
        live.waitFor("the controller to observe the new template", scope.limit())
                .until(() -> Finding.unless(
                        Optional.ofNullable(live.read().workload().pending()).map(Pending::new)));
    }

    @Override
    public List<String> compareRevisions(Scope scope, String revision) {
        ComponentState state = clusters.component(scope).read();
        Map<String, List<String>> members = new TreeMap<>();
        for (Pod pod : state.pods()) {
            String hash = Pods.label(pod, "controller-revision-hash").orElse(revision);
            members.computeIfAbsent(hash, absent -> new ArrayList<>()).add(Pods.name(pod));
        }
        members.remove(revision);
        Optional<JsonNode> wanted = template(scope, revision);
        List<String> lines = new ArrayList<>();
        members.forEach((old, names) -> template(scope, old)
                .flatMap(before -> wanted.map(after -> TemplateDiff.between(before, after)))
                .orElse(List.of("revision " + old + " is no longer kept, so what differs from it is unknown"))
                .forEach(line -> lines.add(members.size() == 1 ? line : "for " + Names.list(names) + ", " + line)));
        if (lines.size() > MOST_LINES) {
            String rest = "and " + (lines.size() - MOST_LINES) + " more differences";
            lines.subList(MOST_LINES, lines.size()).clear();
            lines.add(rest);
        }
        return lines;
    }

    private Optional<JsonNode> template(Scope scope, String revision) {
        KubernetesClient api = clusters.api();
        var json = api.getKubernetesSerialization();
        return Lookup.find(api.apps().controllerRevisions(), scope.cluster().namespace(), revision)
                .map(ControllerRevision::getData)
                .map(data -> json.convertValue(data, JsonNode.class).at("/spec/template"));
    }
}
