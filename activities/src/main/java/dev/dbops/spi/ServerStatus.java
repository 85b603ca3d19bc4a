package dev.dbops.spi;

import dev.dbops.cluster.Lag;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Versions;
import org.jspecify.annotations.Nullable;

/** What one server says about its place in replication that nothing manages. Each reason is printed after the pod's name. */
public sealed interface ServerStatus {
    String pod();

    /** A server's own version, and the versions that can open its files. */
    record Build(String version, @Nullable Versions opens) {}

    /** A place in the primary's log. {@code file} is empty if offsets do not restart with each file, and otherwise sorts by age. */
    record Position(String file, long offset) {}

    /** A server that answered. */
    sealed interface Answer extends ServerStatus {
        Build build();

        /** Returns what the replicas that follow this server give as their {@link Replica#source}, or an empty string if they name the primary. */
        String id();
    }

    /** A server that follows no other. {@code quorum} is null unless its commits wait for replicas. */
    record Primary(String pod, Build build, String id, Position position, Survey.@Nullable WriteQuorum quorum)
            implements Answer {}

    /**
     * A server that is set up to follow another.
     *
     * @param source the ID of the server whose data it has, or an empty string if it does not know
     * @param lag the lag by its own account, for when its source cannot be asked
     * @param problem why it is not replicating, or null if it is
     */
    record Replica(
            String pod,
            Build build,
            String id,
            String source,
            Position position,
            Lag lag,
            @Nullable String problem) implements Answer {}

    /** A server that did not answer. {@code permanent} means that waiting will not help, as when the password is wrong. */
    record Silent(String pod, String why, boolean permanent) implements ServerStatus {}

    /** A server whose role another program may change. {@code how} follows the component's name, such as "runs a Redis Cluster". */
    record Managed(String pod, String how) implements ServerStatus {}
}
