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

/** The Temporal activities of a reconfigure. To keep secrets out of the history, {@link #storeSettings} saves the files in a Secret for later calls. */
@ActivityInterface
public interface SettingsActivities {
    /** Returns the components whose previous settings the given operation saved. Refuses if there are none. */
    @ActivityMethod(name = "ComponentsSavedBy")
    @OutsideTheQueue
    List<String> componentsSavedBy(ClusterRef cluster, String operationId);

    /** Finds the configuration files and has the database validate the change, without writing anything. Refuses a change that cannot work. */
    @ActivityMethod(name = "AssessSettings")
    @OutsideTheQueue
    Assessment assessSettings(Scope scope, Component seen, Requested requested);

    /** Saves the previous settings, then writes the new ones. Fails if the change no longer matches the plan. */
    @ActivityMethod(name = "StoreSettings")
    String storeSettings(Scope scope, Component seen, Requested requested, List<Assessment.Change> planned);

    /** Fails if someone else has overwritten the new settings in the stored configuration files. The error says who did. */
    @ActivityMethod(name = "RequireStored")
    void requireStored(Scope scope);

    /** Waits until the updated configuration files are visible inside the running pods. */
    @ActivityMethod(name = "DeliverSettings")
    void deliverSettings(Scope scope, SettingsVersion version);

    /** Waits until the member's pod has the updated configuration file, reloads the database, and reads the settings back. */
    @ActivityMethod(name = "ReloadMember")
    String reloadMember(Scope scope, SettingsVersion version, String member);

    /** Restarts the database on the primary without a switchover, unless the settings are already in effect there. */
    @ActivityMethod(name = "RestartPrimaryInPlace")
    @Nullable
    PauseResult restartPrimaryInPlace(
            Scope scope, SettingsVersion version, String member, @Nullable PlannedPause promise);

    /** Waits until the operator has applied the stored settings to the members. */
    @ActivityMethod(name = "AwaitOperator")
    void awaitOperator(Scope scope, SettingsVersion version);

    /** Waits until the named members are Ready and are using the given version of the settings. */
    @ActivityMethod(name = "ConfirmMembers")
    String confirmMembers(Scope scope, SettingsVersion version, List<String> members);

    /** Waits until all members are Ready and are using the new settings, then records the change as applied. */
    @ActivityMethod(name = "ConfirmSettings")
    String confirmSettings(Scope scope);

    /** Returns why a failed reconfigure must not be rolled back, such as "no member could run with the previous settings", or null to roll back. */
    @ActivityMethod(name = "ReasonToKeepSettings")
    @Nullable
    String reasonToKeepSettings(Scope scope);

    /** Writes the previous settings back, and returns which members are not using them yet, or null if there is nothing to restore. */
    @ActivityMethod(name = "RestoreSettings")
    @Nullable
    Assessment restoreSettings(Scope scope);

    /** Records that the rollback is complete: all members are using the previous settings again. */
    @ActivityMethod(name = "CloseRollback")
    void closeRollback(Scope scope);

    /** The part of a request that concerns one component: changes to files, or the id of an operation to undo. */
    record Requested(List<FileChange> files, @Nullable String restore) {}
}
