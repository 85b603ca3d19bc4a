package dev.dbops.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is left of a database that has no primary.
 *
 * @param members the members that reported a replication position, the most advanced first
 * @param notServing the members whose container runs, but whose server is known not to be serving
 * @param quorum why the database promotes nobody by itself, such as "1 of 3 votes is reachable, and an election needs 2"
 * @param obstacle why a failover must not run, such as a replica that still hears from the primary; null if it may
 * @param unproven why writes may exist that no member has, even if every pod answers; null if there can be none
 * @param notes side effects of a failover that the user should know of
 */
public record Survivors(
        List<Survivor> members,
        List<String> notServing,
        String quorum,
        @Nullable String obstacle,
        @Nullable String unproven,
        List<String> notes) {
    /**
     * One member that reported its replication position.
     *
     * @param position in the database's own terms, such as "LSN 0/3000148 on timeline 1"
     * @param lag how far it is behind the last position known of the primary, or null if none is known
     * @param ineligible why it must not become primary, or null if it may
     * @param lacks for each other survivor that has writes which this one does not, how much, such as "2.0 MiB of WAL"
     * @param cannotReach the other survivors that could not follow this one, because it has no connection to them
     */
    public record Survivor(
            String name,
            String position,
            @Nullable Lag lag,
            @Nullable String ineligible,
            Map<String, String> lacks,
            List<String> cannotReach) {}

    public Optional<Survivor> member(String name) {
        return members.stream().filter(member -> member.name().equals(name)).findFirst();
    }
}
