package dev.dbops.reconfigure;

import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PlannedPause;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Files and secrets never pass through here: {@link #storeSettings} saves them in a Secret, which later calls read. */
@ActivityInterface
public interface SettingsActivities {
    /** The components whose settings the given operation saved. Refuses if there are none. */
    @ActivityMethod(name = "ComponentsSavedBy")
    @OutsideTheQueue
    List<String> componentsSavedBy(ClusterRef cluster, String operationId);

    /** Locates the files and has the database check the change. Writes nothing; refuses a change that cannot work. */
    @ActivityMethod(name = "AssessSettings")
    @OutsideTheQueue
    Assessment assessSettings(Scope scope, Component seen, Requested requested);

    /** Saves the previous settings, then writes the new ones. Fails if the change no longer matches the plan. */
    @ActivityMethod(name = "StoreSettings")
    String storeSettings(Scope scope, Component seen, Requested requested, List<Assessment.Change> planned);

    /** Fails if someone has overwritten the change in the stored files, and names that writer. */
    @ActivityMethod(name = "RequireStored")
    void requireStored(Scope scope);

    /** Waits until the running members have the stored files. */
    @ActivityMethod(name = "DeliverSettings")
    void deliverSettings(Scope scope, SettingsVersion version);

    /** Waits for the file to reach the member, reloads the member, and reads the values back. */
    @ActivityMethod(name = "ReloadMember")
    String reloadMember(Scope scope, SettingsVersion version, String member);

    /** Restarts the database on the primary without a switchover, unless it already has the values. */
    @ActivityMethod(name = "RestartPrimaryInPlace")
    @Nullable
    PauseResult restartPrimaryInPlace(
            Scope scope, SettingsVersion version, String member, @Nullable PlannedPause promise);

    /** Waits until the operator has applied the stored settings to the members. */
    @ActivityMethod(name = "AwaitOperator")
    void awaitOperator(Scope scope, SettingsVersion version);

    /** Waits until these members are Ready and have the settings. */
    @ActivityMethod(name = "ConfirmMembers")
    String confirmMembers(Scope scope, SettingsVersion version, List<String> members);

    /** Waits until all expected members are Ready and have the settings, then records the change as applied. */
    @ActivityMethod(name = "ConfirmSettings")
    String confirmSettings(Scope scope);

    /** Why the change must not be rolled back (the previous settings are the broken ones), or null. */
    @ActivityMethod(name = "ReasonToKeepSettings")
    @Nullable
    String reasonToKeepSettings(Scope scope);

    /** Stores the previous settings again, and reports which members lack them. Null if there is nothing to restore. */
    @ActivityMethod(name = "RestoreSettings")
    @Nullable
    Assessment restoreSettings(Scope scope);

    /** Records that the members have the previous settings again. */
    @ActivityMethod(name = "CloseRollback")
    void closeRollback(Scope scope);

    /** The part of a request that concerns one component: changes to files, or the id of an operation to undo. */
    record Requested(List<FileChange> files, @Nullable String restore) {}
}
