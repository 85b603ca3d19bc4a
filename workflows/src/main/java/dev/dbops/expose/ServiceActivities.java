package dev.dbops.expose;

import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import dev.dbops.undo.Change;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import java.util.Map;

/** The extra Services that an operator makes for a component. */
@ActivityInterface
public interface ServiceActivities {
    /**
     * Computes the entries to write. Refuses if the platform has no extra Services, or cannot create one of these.
     *
     * @param undone the edits being undone. An entry that differs from one only by the operator's defaults is returned as in the edit.
     */
    @ActivityMethod(name = "DraftServices")
    @OutsideTheQueue
    Draft draftServices(Scope scope, List<Exposure> wanted, List<Change.Services.Edit> undone);

    /** Makes the edits in one write. Fails if an entry has neither its old nor its new value. */
    @ActivityMethod(name = "WriteServices")
    void writeServices(Scope scope, List<Change.Services.Edit> edits);

    /** Waits until all the Services match their edits at once, and returns their addresses. */
    @ActivityMethod(name = "AwaitServices")
    List<String> awaitServices(Scope scope, List<Change.Services.Edit> edits, boolean inUse);

    /**
     * The current and the wanted entries, by name. Equal entries have equal text.
     *
     * @param prefix the Service's name is this prefix and the entry's name
     * @param external those of the wanted that can be reached from outside Kubernetes
     */
    record Draft(String prefix, Map<String, String> present, Map<String, String> wanted, List<String> external) {}
}
