package dev.dbops.copy;

import com.google.common.base.Ascii;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A new cluster that dbops makes from another cluster's definition, in the same namespace.
 *
 * @param id the value of the label {@link #LABEL} on every object of the copy. dbops deletes no object without it.
 * @param image the database's image, or null for the source's
 * @param recovery what the source's operator is to recover into the copy, or null for an empty copy
 */
public record Copy(
        ClusterRef source,
        String name,
        String id,
        Purpose purpose,
        @Nullable String image,
        @Nullable Recovery recovery) {
    public static final String LABEL = "dbops.dev/copy";

    /** Leaves room for the suffixes of pods, Services and Jobs within Kubernetes' 63 characters. */
    private static final int LONGEST_NAME = 40;

    private static final int ID_LENGTH = 12;

    public enum Purpose {
        RESTORE,
        /** A scratch cluster of one member, which is always removed. */
        DRILL,
        MIGRATION
    }

    /** A backup by its name, or else a point in time, or else the end of the WAL archive. */
    public record Recovery(
            @Nullable String backup, @Nullable Instant time) {}

    public static Copy forRestore(ClusterRef source, String name) {
        return new Copy(source, name, idOfThisRun(), Purpose.RESTORE, null, null);
    }

    public static Copy forDrill(ClusterRef source) {
        String id = idOfThisRun();
        String stem = Ascii.truncate(source.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "-"), 20, "");
        return new Copy(source, "drill-" + stem + "-" + id.substring(ID_LENGTH / 2), id, Purpose.DRILL, null, null);
    }

    public static Copy forMigration(ClusterRef source, String name, @Nullable String image) {
        return new Copy(source, name, idOfThisRun(), Purpose.MIGRATION, image, null);
    }

    /** Refuses a name that a new StatefulSet and its Services could not have. */
    public static String requireName(@Nullable String name) {
        if (name == null || name.length() > LONGEST_NAME || !name.matches("[a-z]([-a-z0-9]*[a-z0-9])?")) {
            throw new Refusal(
                    (name == null ? "--to is missing" : "'" + name + "' is not a valid name for a new cluster")
                            + "; use up to " + LONGEST_NAME
                            + " lower-case letters, digits and '-', starting with a letter, as in pg-restored");
        }
        return name;
    }

    public Copy recovering(Recovery wanted) {
        return new Copy(source, name, id, purpose, image, wanted);
    }

    public ClusterRef ref() {
        return new ClusterRef(source.namespace(), name);
    }

    public String namespace() {
        return source.namespace();
    }

    public boolean scratch() {
        return purpose == Purpose.DRILL;
    }

    /** Returns the copy as a plan names it. A scratch cluster's name differs between a dry run and the real run. */
    public String title() {
        return scratch() ? "the scratch cluster" : "the new cluster " + name;
    }

    /** A run id begins with a timestamp and ends in random digits. The original one survives a workflow reset. */
    private static String idOfThisRun() {
        String run = Workflow.getInfo().getOriginalExecutionRunId();
        return run.substring(run.length() - ID_LENGTH);
    }
}
