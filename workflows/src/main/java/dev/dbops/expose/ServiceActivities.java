package dev.dbops.expose;

import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import dev.dbops.undo.Change;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import java.util.Map;

/** The Temporal activities that manage the extra Services that an operator creates for a component. */
@ActivityInterface
public interface ServiceActivities {
    /**
     * Computes the Service entries to write to the operator's custom resource. Refuses if the cluster does not support extra Services,
     * or a requested Service cannot be created.
     *
     * @param undone the edits being undone. Defaults that the operator has since added to an edited entry are ignored.
     */
    @ActivityMethod(name = "DraftServices")
    @OutsideTheQueue
    Draft draftServices(Scope scope, List<Exposure> wanted, List<Change.Services.Edit> undone);

    /** Edits the list of Services in the operator's custom resource, in one write. Fails if someone else has changed an entry that is being edited. */
    @ActivityMethod(name = "WriteServices")
    void writeServices(Scope scope, List<Change.Services.Edit> edits);

    /** Waits until all the edited Services are in the requested state at the same time, and returns their addresses. */
    @ActivityMethod(name = "AwaitServices")
    List<String> awaitServices(Scope scope, List<Change.Services.Edit> edits, boolean inUse);

    /**
     * The current and the requested Service entries of the operator's custom resource, by name, as comparable text.
     *
     * @param prefix the text that is put before an entry's name to form the Service's name
     * @param external the names of the requested entries that are reachable from outside Kubernetes
     */
    record Draft(String prefix, Map<String, String> present, Map<String, String> wanted, List<String> external) {}
}
