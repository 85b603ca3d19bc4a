package dev.dbops.lifecycle;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.queue.QueueTicket;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Holds the queues of two clusters for one step. They are joined in the order of their names, so that two operations cannot deadlock. */
record BothQueues(ExecutionContext context, ClusterRef other) {
    <T> T during(Supplier<T> work) {
        Admission admission = context.execution().admission;
        Map<ClusterRef, QueueTicket> tickets = new TreeMap<>(Comparator.comparing(ClusterRef::toString));
        tickets.put(context.cluster(), admission.ticket);
        tickets.put(other, new QueueTicket());
        try {
            context.deadline()
                    .suspendDuring(() -> tickets.forEach(
                            (cluster, ticket) -> admission.awaitFront(ticket, cluster, ticket.join(cluster))));
            return work.get();
        } finally {
            context.uninterrupted(() -> tickets.forEach((cluster, ticket) -> ticket.leave(cluster)));
        }
    }
}
