package dev.dbops.scale;

import java.util.List;

/**
 * The names of a component's members, on a platform that can skip ordinals.
 *
 * @param names in ordinal order, including the offline ones; long enough for all of those to come back
 */
public record MemberNames(List<String> names, List<String> offline) {
    /** The members at this replica count. */
    public List<String> members(int replicas) {
        return names.stream()
                .filter(name -> !offline.contains(name))
                .limit(replicas)
                .toList();
    }
}
