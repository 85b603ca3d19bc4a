package dev.dbops.scale;

import java.util.List;

/**
 * The pod names of a component whose ordinals can have gaps: KubeBlocks can remove a pod by name, and then lists it as offline.
 *
 * @param names the pod names in ordinal order, with enough entries for every offline member to be brought back
 */
public record MemberNames(List<String> names, List<String> offline) {
    /** Returns the names of the members that the component would have at this replica count. */
    public List<String> members(int replicas) {
        return names.stream()
                .filter(name -> !offline.contains(name))
                .limit(replicas)
                .toList();
    }
}
