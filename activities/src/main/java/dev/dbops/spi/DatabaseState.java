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
 * The result of {@link Engine#observe}.
 *
 * @param members each member's state, by pod name
 * @param doubts problems with the component as a whole; while there is one, no member is disrupted
 * @param limitations what the database cannot safely do as configured, each with its reason
 * @param topology null unless the members show a different topology from the engine's usual one
 * @param opens the server versions that can open the data; null if there is no limit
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
