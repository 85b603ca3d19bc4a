package dev.dbops.postcondition;

import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Versions;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that a database still has its data, and that an image can open that data. */
@ActivityInterface
public interface DataActivities {
    /**
     * Compares the database with the recorded positions. Waits while the database cannot answer, except during a rollback.
     *
     * @param sinceStop whether to compare with the record of the last stop instead
     */
    @ActivityMethod(name = "CheckData")
    Report checkData(Scope scope, List<DataPosition> recorded, boolean sinceStop);

    /** Refuses an image whose name is that of another database. */
    @ActivityMethod(name = "RequireSameDatabase")
    @OutsideTheQueue
    void requireSameDatabase(Scope scope, String image);

    /** Runs the image in a Job that prints its version, and refuses one that cannot open the data. The key makes the Job's name unique. */
    @ActivityMethod(name = "CheckImage")
    ImageReport checkImage(Scope scope, String image, String key);

    /**
     * What a comparison showed.
     *
     * @param positions the current positions; empty if they could not be read
     * @param missing what the database no longer has
     * @param unchecked why no comparison could be made
     */
    record Report(
            List<DataPosition> positions,
            @Nullable String missing,
            @Nullable String unchecked) {}

    /** The release series that an image printed, or else why it printed none. */
    record ImageReport(
            Versions.@Nullable Series series, @Nullable String unchecked) {}
}
