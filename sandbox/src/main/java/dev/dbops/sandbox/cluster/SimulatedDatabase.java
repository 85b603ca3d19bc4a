package dev.dbops.sandbox.cluster;

import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.api.Store;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Simulates a database in each StatefulSet whose dbops.dev/profile has a roleLabel: labels pods with their role, and fails over a lost primary. */
final class SimulatedDatabase {
    static final String ROLE = "role";
    private static final String PRIMARY = "primary";
    private static final String REPLICA = "replica";

    /** While this name is held, the database promotes no replica by itself. */
    static final String FAILOVER = "failover";

    private final Store store;
    private final Set<String> held;
    private final List<Chronicle.Departure> departures = new ArrayList<>();
    private final List<Chronicle.Promotion> promotions = new ArrayList<>();

    SimulatedDatabase(Store store, Set<String> held) {
        this.store = store;
        this.held = held;
    }

    static boolean isPrimary(Pod pod) {
        return Pods.label(pod, ROLE).filter(PRIMARY::equals).isPresent();
    }

    Chronicle chronicle() {
        return new Chronicle(List.copyOf(departures), List.copyOf(promotions));
    }

    void step() {
        for (StatefulSet set : store.all(StatefulSet.class)) {
            List<Pod> members = store.ownedBy(set, Pod.class);
            List<Pod> ready = members.stream().filter(Pods::ready).toList();
            if (hasRoles(set)
                    && !held.contains(FAILOVER)
                    && !ready.isEmpty()
                    && members.stream().noneMatch(SimulatedDatabase::isPrimary)) {
                promote(ready.get(0), Chronicle.Cause.FAILOVER);
            }
        }
    }

    /** Labels a starting pod with its role. The StatefulSet's first pod to start becomes the primary. */
    void join(Pod pod) {
        StatefulSet set = setOf(pod).orElse(null);
        if (set != null && hasRoles(set)) {
            boolean first = store.ownedBy(set, Pod.class).stream()
                    .allMatch(member -> Pods.label(member, ROLE).isEmpty());
            pod.getMetadata().getLabels().putIfAbsent(ROLE, first ? PRIMARY : REPLICA);
        }
    }

    /** Makes the candidate the primary. The old primary becomes a replica, and is briefly not Ready. */
    void promote(Pod candidate, Chronicle.Cause cause) {
        for (Pod old : store.ownedBy(setOf(candidate).orElseThrow(), Pod.class)) {
            if (isPrimary(old)) {
                old.getMetadata().getLabels().put(ROLE, REPLICA);
                old.setStatus(PodStatuses.running(old, false));
                store.save(old);
            }
        }
        candidate.getMetadata().getLabels().put(ROLE, PRIMARY);
        store.save(candidate);
        promotions.add(new Chronicle.Promotion(Pods.name(candidate), cause));
    }

    void leave(Pod pod, boolean evicted) {
        StatefulSet set = setOf(pod).orElse(null);
        long othersDown = 0;
        for (int ordinal = 0; set != null && ordinal < set.getSpec().getReplicas(); ordinal++) {
            String name = Pods.name(set) + "-" + ordinal;
            boolean ready = store.find(Pod.class, name).filter(Pods::ready).isPresent();
            if (!ready && !name.equals(Pods.name(pod))) {
                othersDown++;
            }
        }
        departures.add(new Chronicle.Departure(Pods.name(pod), evicted, Pods.ready(pod), isPrimary(pod), othersDown));
    }

    private Optional<StatefulSet> setOf(Pod pod) {
        return store.all(StatefulSet.class).stream()
                .filter(pod::hasOwnerReferenceFor)
                .findFirst();
    }

    private static boolean hasRoles(StatefulSet set) {
        return Pods.annotation(set, "dbops.dev/profile").orElse("").contains("roleLabel");
    }
}
