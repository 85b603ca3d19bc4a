package dev.dbops.node;

import com.google.common.collect.Maps;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationType;
import dev.dbops.platform.Document;
import dev.dbops.temporal.Payloads;
import dev.dbops.watch.AutoStart;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The evictions of one cluster that are being delayed. They are in a Lease, so that several workers let only one member go at a time. */
final class EvictionLease {
    private static final String ANNOTATION = "dbops.dev/evictions";

    /** An evictor that has not asked for this long has given up, and the next one gets the whole time limit. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(5);

    /**
     * The attempts to evict one pod.
     *
     * @param operation the last that dbops has started for it
     * @param allowedAt when the eviction was last let through
     * @param outages by member, as of the last attempt at which the database answered
     */
    record Attempts(
            String uid,
            String pod,
            Instant first,
            Instant last,
            @Nullable Started operation,
            @Nullable Instant allowedAt,
            Map<String, Outage> outages) {
        Duration waited() {
            return Duration.between(first, last);
        }

        Attempts allowed(Instant at) {
            return new Attempts(uid, pod, first, last, operation, at, outages);
        }

        /**
         * Returns the operation to start now. The wait after the last one {@code ended} doubles from 15 seconds to 2 minutes, since a failed one
         * may have disturbed clients.
         */
        Optional<Started> due(OperationType type, ClusterRef cluster, Optional<Instant> ended) {
            int before = operation == null ? 0 : operation.count();
            return operation != null
                            && last.isBefore(ended.orElse(operation.at()).plusSeconds(15L << Math.min(before - 1, 3)))
                    ? Optional.empty()
                    : Optional.of(new Started(AutoStart.id(type, cluster, uid + first + before), last, before + 1));
        }

        Attempts with(Started next) {
            return new Attempts(uid, pod, first, last, next, allowedAt, outages);
        }

        /** Notes the members that this attempt finds down. The outages of all others have ended. */
        Attempts withDown(List<String> members) {
            Map<String, Outage> current = Maps.toMap(
                    members,
                    member -> Optional.ofNullable(outages.get(member))
                            .map(outage -> outage.seenAgain(last))
                            .orElse(new Outage(last, last)));
            return new Attempts(uid, pod, first, last, operation, allowedAt, current);
        }

        boolean allowedSince(Instant time) {
            return allowedAt != null && allowedAt.isAfter(time);
        }
    }

    /** The time for which every attempt has found a member down. */
    record Outage(Instant since, Instant lastSeen) {
        /** In a longer gap between attempts, the member may have recovered and failed again. */
        private static final Duration LONGEST_GAP = Duration.ofSeconds(30);

        Outage seenAgain(Instant now) {
            return new Outage(lastSeen.plus(LONGEST_GAP).isBefore(now) ? now : since, now);
        }

        Duration length() {
            return Duration.between(since, lastSeen);
        }
    }

    /** An operation that makes way for an eviction. {@code count} includes the earlier ones for the same pod. */
    record Started(String id, Instant at, int count) {}

    private final KubernetesClient api;
    private final Lease lease;
    private final Instant now;
    private final List<Attempts> all = new ArrayList<>();

    /** The Lease belongs to {@code owner}, the cluster's workload, and goes when that does. */
    EvictionLease(KubernetesClient api, HasMetadata owner, Instant now) {
        this.api = api;
        this.now = now;
        String name = "dbops-evictions-" + Pods.uid(owner);
        lease = Lookup.find(api.leases(), Pods.namespace(owner), name)
                .orElseGet(() -> new LeaseBuilder()
                        .withMetadata(Pods.ownedBy(owner, name))
                        .build());
        Document.jsonAnnotation(lease, ANNOTATION)
                .ifPresent(json -> json.valueStream()
                        .map(each -> Payloads.json().convertValue(each, Attempts.class))
                        .filter(each -> each.last().plus(FORGOTTEN_AFTER).isAfter(now))
                        .forEach(all::add));
    }

    /** Returns the attempts to evict the pod, including this one. */
    Attempts attemptsOn(Pod pod) {
        return all.stream()
                .filter(each -> each.uid().equals(Pods.uid(pod)))
                .findFirst()
                .map(known -> new Attempts(
                        known.uid(),
                        known.pod(),
                        known.first(),
                        now,
                        known.operation(),
                        known.allowedAt(),
                        known.outages()))
                .orElse(new Attempts(Pods.uid(pod), Pods.name(pod), now, now, null, null, Map.of()));
    }

    List<Attempts> othersThan(Pod pod) {
        return all.stream().filter(each -> !each.uid().equals(Pods.uid(pod))).toList();
    }

    /** Stores the attempts. Returns false if another worker has written since the Lease was read. */
    boolean save(Attempts attempts) {
        all.removeIf(each -> each.uid().equals(attempts.uid()));
        all.add(attempts);
        lease.getMetadata()
                .getAnnotations()
                .put(ANNOTATION, Payloads.json().valueToTree(all).toString());
        try {
            if (lease.getMetadata().getResourceVersion() == null) {
                api.resource(lease).create();
            } else {
                api.resource(lease).update();
            }
            return true;
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 409);
            return false;
        }
    }
}
