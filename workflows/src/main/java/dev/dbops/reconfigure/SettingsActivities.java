package dev.dbops.reconfigure;

import dev.dbops.clients.HeldClients;
import dev.dbops.clients.PromisedHold;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Files and secret values stay behind this interface: {@link #storeSettings} saves them, and the rest read that. */
@ActivityInterface
public interface SettingsActivities {
    /** The components whose settings that operation saved. Refuses if there are none. */
    @ActivityMethod(name = "ComponentsSavedBy")
    @OutsideTheQueue
    List<String> componentsSavedBy(ClusterRef cluster, String operationId);

    /** Finds the files and asks the database. Changes nothing, and refuses what could not work. */
    @ActivityMethod(name = "AssessSettings")
    @OutsideTheQueue
    Assessment assessSettings(Scope scope, Component seen, Requested wanted);

    /** Saves the previous settings, then writes the new. Fails if the change is no longer the one that was planned. */
    @ActivityMethod(name = "StoreSettings")
    String storeSettings(Scope scope, Component seen, Requested wanted, List<Assessment.Change> planned);

    /** Fails, naming the writer, if someone has taken the change out of the stored files. */
    @ActivityMethod(name = "RequireStored")
    void requireStored(Scope scope);

    /** Waits until the running members' files are the stored ones. */
    @ActivityMethod(name = "DeliverSettings")
    void deliverSettings(Scope scope, SettingsVersion revision);

    /** Waits for the file to reach the member, has it reload, and reads the values back. */
    @ActivityMethod(name = "ReloadMember")
    String reloadMember(Scope scope, SettingsVersion revision, String member);

    /** Restarts the primary's database where it is, with no switchover, unless it has the values already. */
    @ActivityMethod(name = "RestartPrimaryInPlace")
    @Nullable
    HeldClients restartPrimaryInPlace(
            Scope scope, SettingsVersion revision, String member, @Nullable PromisedHold promise);

    /** Waits until the operator has brought the stored settings to the members. */
    @ActivityMethod(name = "AwaitOperator")
    void awaitOperator(Scope scope, SettingsVersion revision);

    /** Waits until these members are Ready and have the settings. */
    @ActivityMethod(name = "ConfirmMembers")
    String confirmMembers(Scope scope, SettingsVersion revision, List<String> members);

    /** Likewise for every member that the component should have; then notes that the change was seen through. */
    @ActivityMethod(name = "ConfirmSettings")
    String confirmSettings(Scope scope);

    /** Why the previous settings are the bad ones, and must not be put back; or null. */
    @ActivityMethod(name = "ReasonToKeepSettings")
    @Nullable
    String reasonToKeepSettings(Scope scope);

    /** Puts the previous settings back, and says what the members lack of them. Null if nothing had been saved. */
    @ActivityMethod(name = "RestoreSettings")
    @Nullable
    Assessment restoreSettings(Scope scope);

    /** Notes that the members have the previous settings again. */
    @ActivityMethod(name = "CloseRollback")
    void closeRollback(Scope scope);

    /** One component's share of a request: changes to files, or the id of an operation to restore. */
    record Requested(List<FileChange> files, @Nullable String restore) {}
}
