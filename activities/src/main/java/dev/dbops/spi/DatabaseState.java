package dev.dbops.spi;

import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Versions;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a database reports about its members' roles and health. {@link Engine#observe} returns it.
 *
 * @param members each member's state, by pod name
 * @param doubts problems with the component as a whole; dbops disrupts no member unless this list is empty
 * @param limitations what the database cannot safely do as configured, each with its reason
 * @param topology how the members replicate, or null if they do so in the engine's usual way
 * @param opens the server versions that can open the data files, or null if any version can
 * @param source the primary that these replicas follow, if it is in another component
 * @param version the version that the servers report, or null if the engine does not read it
 */
public record DatabaseState(
        Map<String, MemberState> members,
        List<String> doubts,
        Map<Limitation, String> limitations,
        @Nullable Topology topology,
        @Nullable Versions opens,
        @Nullable Source source,
        @Nullable String version) {

    /** A pod that runs a primary, and the component that it belongs to. */
    public record Source(String component, Pod pod) {}

    public DatabaseState(
            Map<String, MemberState> members,
            List<String> doubts,
            Map<Limitation, String> limitations,
            @Nullable Topology topology,
            @Nullable Versions opens) {
        this(members, doubts, limitations, topology, opens, null, null);
    }

    public DatabaseState(Map<String, MemberState> members, List<String> doubts, Map<Limitation, String> limitations) {
        this(members, doubts, limitations, null, null);
    }

    public DatabaseState(Map<String, MemberState> members, List<String> doubts) {
        this(members, doubts, Map.of());
    }

    public DatabaseState with(Limitation code, Optional<String> reason) {
        Map<Limitation, String> more = new HashMap<>(limitations);
        reason.ifPresent(text -> more.put(code, text));
        return new DatabaseState(members, doubts, more, topology, opens, source, version);
    }
}
