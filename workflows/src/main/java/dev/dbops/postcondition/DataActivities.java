package dev.dbops.postcondition;

import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Versions;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that a database still has its data, and that a new container image can read the database's files. */
@ActivityInterface
public interface DataActivities {
    /**
     * Checks that the database has not fallen behind the replication positions (LSN, GTID and so on) recorded earlier. Waits for a database
     * that does not respond, except during a rollback.
     *
     * @param sinceStop whether to compare with the positions that 'dbops stop' saved, instead of with {@code recorded}
     */
    @ActivityMethod(name = "CheckData")
    Report checkData(Scope scope, List<DataPosition> recorded, boolean sinceStop);

    /** Refuses an image whose name shows that it is for a different database product, such as a mysql image for PostgreSQL. */
    @ActivityMethod(name = "RequireSameDatabase")
    @OutsideTheQueue
    void requireSameDatabase(Scope scope, String image);

    /** Runs the image in a Job to get its database version, and refuses a version that cannot read the data. {@code key} makes the Job's name unique. */
    @ActivityMethod(name = "CheckImage")
    ImageReport checkImage(Scope scope, String image, String key);

    /**
     * The result of checking a database for lost data.
     *
     * @param positions the current replication positions; empty if they could not be read
     * @param missing a description of the lost data, or null if none was lost
     * @param unchecked the reason that the check could not be made, or null if it was made
     */
    record Report(
            List<DataPosition> positions,
            @Nullable String missing,
            @Nullable String unchecked) {}

    /** The major.minor database version found in a container image, or else the reason that none was found. */
    record ImageReport(
            Versions.@Nullable Series series, @Nullable String unchecked) {}
}
