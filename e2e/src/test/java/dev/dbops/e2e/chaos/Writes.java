package dev.dbops.e2e.chaos;

import com.google.protobuf.Timestamp;
import io.temporal.api.history.v1.HistoryEvent;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** When a run changed the cluster, by Temporal's record of its activities. A reset run's status cannot say. */
final class Writes {
    private static final Set<String> ACTIVITIES = Set.of(
            "Evict",
            "HandOver",
            "ChangeTemplate",
            "ReleaseRollout",
            "SetReplicas",
            "Stop",
            "Start",
            "StoreSettings",
            "RestoreSettings",
            "ReloadMember",
            "RestartPrimaryInPlace",
            "EvictPrimary",
            "ChangeTemplateOfPrimary",
            "DiscardData");

    record Write(String activity, Instant started, Instant completed) {}

    private Writes() {}

    /** An attempt that failed may have been turned away for not holding the cluster, so only completed ones count. */
    static List<Write> in(List<HistoryEvent> history) {
        return history.stream()
                .filter(HistoryEvent::hasActivityTaskCompletedEventAttributes)
                .map(end -> {
                    var ids = end.getActivityTaskCompletedEventAttributes();
                    return new Write(
                            event(history, ids.getScheduledEventId())
                                    .getActivityTaskScheduledEventAttributes()
                                    .getActivityType()
                                    .getName(),
                            time(event(history, ids.getStartedEventId())),
                            time(end));
                })
                .filter(write -> ACTIVITIES.contains(write.activity()))
                .toList();
    }

    private static HistoryEvent event(List<HistoryEvent> history, long id) {
        return history.get(Math.toIntExact(id - 1));
    }

    private static Instant time(HistoryEvent event) {
        Timestamp time = event.getEventTime();
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }
}
