package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.platform.Document;
import dev.dbops.scale.MemberNames;
import dev.dbops.spi.ManagedComponent.NamedMembers;
import java.util.List;
import java.util.stream.IntStream;

/** Adds and removes members by name (KubeBlocks 0.9+). A component's pods are the lowest ordinals that are not listed in offlineInstances. */
record OfflineInstances(ClusterObject object, String component) implements NamedMembers {
    private static final String FIELD = "offlineInstances";

    static MemberNames roster(String workload, JsonNode componentSpec) {
        List<String> offline = Document.texts(componentSpec.path(FIELD));
        IntStream ordinals = IntStream.range(0, componentSpec.path("replicas").asInt() + offline.size());
        return new MemberNames(ordinals.mapToObj(each -> workload + "-" + each).toList(), offline);
    }

    @Override
    public MemberNames read() {
        return roster(object.nameOf(component), Document.named(object.read().at(ClusterObject.SPECS), component));
    }

    @Override
    public void takeOffline(String member, int from) {
        set(member, true, from);
    }

    @Override
    public void bringOnline(String member, int from) {
        set(member, false, from);
    }

    private void set(String member, boolean offline, int from) {
        int to = offline ? from - 1 : from + 1;
        object.edit(draft -> {
            ObjectNode spec = draft.component(component);
            int count = object.release().stopping().replicas(spec);
            boolean listed = Document.texts(spec.path(FIELD)).contains(member);
            if (listed == offline && count == to) {
                return;
            } else if (listed == offline || count != from) {
                throw new PermanentFailure("someone else has meanwhile changed the members of " + component
                        + "; check its replicas and offlineInstances, then try again");
            }
            spec.put("replicas", to);
            if (offline) {
                spec.withArrayProperty(FIELD).add(member);
            } else if (spec.withArrayProperty(FIELD)
                    .removeIf(name -> name.asText().equals(member))
                    .isEmpty()) {
                spec.remove(FIELD);
            }
        });
    }
}
