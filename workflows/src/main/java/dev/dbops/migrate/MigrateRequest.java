package dev.dbops.migrate;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.copy.Copy;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.Permission;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to move a PostgreSQL and its clients into another cluster, or to end the way back from such a move.
 *
 * @param to the cluster to move to: an empty one, or the other side of an earlier migration
 * @param image if given, dbops creates the new cluster in the likeness of the source, with this image
 * @param serviceNames the Services to move; empty for all that select the source and can be moved
 * @param keepFor how long the way back is kept after the cut-over; null for 24 hours
 * @param maxWal the most bytes of WAL that the replication may keep on a server; null for no limit but the room on its volume
 * @param finish whether to end the way back, instead of moving anything
 */
public record MigrateRequest(
        Target target,
        Options options,
        @Nullable String to,
        @Nullable String image,
        List<String> serviceNames,
        @Nullable Duration keepFor,
        @Nullable Long maxWal,
        boolean finish)
        implements OperationRequest {
    /** PostgreSQL keeps a few WAL segments for even an idle slot. */
    private static final long LEAST_WAL = 64L << 20;

    public MigrateRequest {
        Target.require(target);
        options = Options.orDefault(options);
        serviceNames = Names.requireAll("Service", serviceNames);
        Durations.requireSpan("--keep-for", keepFor);
        if (to != null) {
            Names.require("cluster", to);
        }
    }

    public static MigrateRequest of(Target target, Options options, String to) {
        return new MigrateRequest(target, options, to, null, List.of(), null, null, false);
    }

    public static MigrateRequest finish(Target target, Options options) {
        return new MigrateRequest(target, options, null, null, List.of(), null, null, true);
    }

    @Override
    public void validate() {
        options.validate();
        if (!target.components().isEmpty()) {
            throw new Refusal("a migration is of the whole database; leave out --component");
        } else if (finish) {
            if (to != null || image != null || !serviceNames.isEmpty() || keepFor != null || maxWal != null) {
                throw new Refusal(
                        "--finish moves nothing; leave out --to, --image, --service, --keep-for and --max-wal");
            }
        } else if (to == null) {
            throw new Refusal("give --to with the cluster to move to, or --finish to end the way back");
        } else if (to.equals(target.cluster())) {
            throw new Refusal("--to must name another cluster than " + to);
        } else if (maxWal != null && maxWal < LEAST_WAL) {
            throw new Refusal("--max-wal (maxWal in JSON) must be at least 64Mi; give it with a unit, such as 20Gi");
        } else if (image != null && !image.matches("[\\w][-\\w.:/@]*")) {
            throw new Refusal("'" + image + "' is not an image; write it like postgres:17.6");
        } else if (image != null) {
            Copy.requireName(to);
        }
    }

    ClusterRef destination() {
        return new ClusterRef(target.namespace(), requireNonNull(to));
    }

    /** Ending the way back disturbs no client. */
    @Override
    public boolean ignoresWindows() {
        return finish && options.holds().window() == null;
    }

    @Override
    public boolean startsOutsideWindows() {
        return !finish;
    }

    @Override
    public boolean checksAgainAfterPauses() {
        return true;
    }

    @Override
    public List<Permission> extraPermissions() {
        return to == null ? List.of() : List.of(Permission.onDatabase(type().verb(), target.namespace(), to));
    }

    @Override
    public String summary() {
        return finish ? "finish the migration of " + target.ref() : "migrate " + target.ref() + " to " + to;
    }

    @Override
    public OperationType type() {
        return OperationType.MIGRATE;
    }

    @Override
    public MigrateRequest with(Target target, Options options) {
        return new MigrateRequest(target, options, to, image, serviceNames, keepFor, maxWal, finish);
    }
}
