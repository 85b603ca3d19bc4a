package dev.dbops.engine.postgres.migration;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What dbops remembers of two paired clusters. Which of them takes writes is decided by their fences, which this record only follows.
 *
 * @param source the cluster that the data came from
 * @param target the cluster that was empty
 * @param owner the operation that last worked on the two; while it runs, no other may
 */
record PairingRecord(
        String id,
        Origin source,
        Origin target,
        List<String> databases,
        Terms terms,
        Owner owner,
        Status status,
        Contents contents) {
    static final String PREFIX = "dbops_migrate";

    /** A cluster as it was at the start, with the databases and roles that it had then. */
    record Origin(String name, String system, int timeline, List<String> databases, List<String> roles) {}

    /** What the latest request asked for. */
    record Terms(
            List<ServiceMove> services,
            Duration keepFor,
            @Nullable Long maxWal) {}

    record Owner(String id, String runId) {}

    /**
     * How far the migration has got.
     *
     * @param live the cluster that has the clients
     * @param cuttingOver whether a cut-over has begun, and has been neither completed nor taken back
     * @param until when the way back ends
     */
    record Status(
            Stage stage,
            String live,
            boolean cuttingOver,
            @Nullable Instant until) {}

    enum Stage {
        LOADING,
        /** Every database is subscribed, and the target has never taken a write. */
        COPIED,
        PAIRED
    }

    /**
     * What the two have in common.
     *
     * @param roles the roles that were last copied
     * @param schemas by cluster, a digest of its schema
     */
    record Contents(List<String> roles, Map<String, String> schemas) {}

    String live() {
        return status.live();
    }

    String standby() {
        return other(live());
    }

    String other(String cluster) {
        return cluster.equals(source.name()) ? target.name() : source.name();
    }

    Origin origin(String cluster) {
        return cluster.equals(source.name()) ? source : target;
    }

    boolean neverCutOver() {
        return status.stage() != Stage.PAIRED;
    }

    String slot(String database) {
        return PREFIX + "_" + id + "_" + databases.indexOf(database);
    }

    List<String> slots() {
        return databases.stream().map(this::slot).toList();
    }

    PairingRecord with(Terms next) {
        return new PairingRecord(id, source, target, databases, next, owner, status, contents);
    }

    PairingRecord with(Owner next) {
        return new PairingRecord(id, source, target, databases, terms, next, status, contents);
    }

    PairingRecord withRoles(List<String> roles) {
        return with(new Contents(roles, contents.schemas()));
    }

    PairingRecord withSchema(String cluster, String digest) {
        Map<String, String> schemas = new TreeMap<>(contents.schemas());
        schemas.putIfAbsent(cluster, digest);
        return with(new Contents(contents.roles(), schemas));
    }

    PairingRecord copied() {
        return with(new Status(Stage.COPIED, live(), false, null));
    }

    PairingRecord cuttingOver(boolean begun) {
        return with(new Status(status.stage(), live(), begun, status.until()));
    }

    /** Returns the record once this cluster has been seen to take the writes. */
    PairingRecord liveOn(String cluster, Instant now) {
        return cluster.equals(live())
                ? this
                : with(new Status(Stage.PAIRED, cluster, status.cuttingOver(), now.plus(terms.keepFor())));
    }

    private PairingRecord with(Status next) {
        return new PairingRecord(id, source, target, databases, terms, owner, next, contents);
    }

    private PairingRecord with(Contents next) {
        return new PairingRecord(id, source, target, databases, terms, owner, status, next);
    }
}
