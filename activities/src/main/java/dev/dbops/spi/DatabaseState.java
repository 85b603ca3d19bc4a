package dev.dbops.spi;

import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Versions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the database said, by pod name.
 *
 * @param doubts reasons to disrupt nothing
 * @param limitations each with its reason
 * @param topology where the members show another than the engine's usual one
 * @param opens where the database's version limits the images that can open its data
 */
public record DatabaseState(
        Map<String, MemberState> members,
        List<String> doubts,
        Map<Limitation, String> limitations,
        @Nullable Topology topology,
        @Nullable Versions opens) {
    public DatabaseState(Map<String, MemberState> members, List<String> doubts, Map<Limitation, String> limitations) {
        this(members, doubts, limitations, null, null);
    }

    public DatabaseState(Map<String, MemberState> members, List<String> doubts) {
        this(members, doubts, Map.of());
    }

    public DatabaseState with(Limitation code, Optional<String> reason) {
        Map<Limitation, String> more = new HashMap<>(limitations);
        reason.ifPresent(text -> more.put(code, text));
        return new DatabaseState(members, doubts, more, topology, opens);
    }
}
