package dev.dbops.activities;

import com.google.common.base.Ascii;
import dev.dbops.activities.queue.LeaseQueueActivities;
import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.PodId;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.spi.Promoter;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.temporal.activity.ActivityInfo;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads clusters, and does the housekeeping before and after operations. */
public record LiveClusterActivities(Clusters clusters, LeaseQueueActivities queue, BooleanSupplier searchable)
        implements ClusterActivities {
    private static final Logger LOG = LoggerFactory.getLogger(LiveClusterActivities.class);

    /** How long the primary must stay unchanged after an operation was terminated, so that any switchover it requested has taken effect. */
    private static final Duration STEADY_FOR = Duration.ofSeconds(5);

    private static final int LONGEST_EVENT = 1000;

    @Override
    public Cluster observe(ClusterRef cluster) {
        return clusters.observe(cluster);
    }

    @Override
    public Cluster survey(ClusterRef cluster, boolean restoring) {
        return clusters.survey(cluster, restoring);
    }

    @Override
    public boolean searchAttributesRegistered() {
        return searchable.getAsBoolean();
    }

    @Override
    public List<String> approvalPoints(ClusterRef cluster) {
        return clusters.exists(cluster) ? clusters.approvalPoints(cluster) : List.of();
    }

    @Override
    public void awaitAvailability(ClusterRef cluster, Availability.Need need, Duration limit) {
        String advice = "try again later, or give a longer --wait-for-state";
        new Wait("the cluster to allow the operation", limit, advice, List.of())
                .until(() -> Finding.unless(
                        clusters.find(cluster).availability().obstacleTo(need).map(Pending::new)));
    }

    @Override
    public void settleAfterTermination(ClusterRef cluster, Duration limit) {
        for (LiveComponent component : clusters.components(cluster)) {
            if (component.engine().topology().hasRoles()) {
                Promoter promoter = component.engine().promoter();
                promoter.cleanUp(component.read());
                awaitSteadyRoles(component, limit);
                // Clean up again: the terminated operation may have created a Job or other leftover during the wait.
                promoter.cleanUp(component.read());
            }
        }
        queue.noteCleanedUp(cluster);
    }

    @Override
    public void announce(ClusterRef cluster, Announcement announcement) {
        ActivityInfo activity = Heartbeat.info();
        try {
            for (HasMetadata resource : clusters.resources(cluster)) {
                // The Event's name is a hash of the run id and the message, so that a retry creates no duplicate Event.
                String suffix = Digests.sha256(activity.getWorkflowRunId() + announcement + resource.getKind())
                        .substring(0, 16);
                record(resource, Pods.name(resource) + "." + suffix, announcement);
            }
        } catch (Refusal | KubernetesClientException failure) {
            if (Faults.isTransient(failure) && !Heartbeat.isRetry()) {
                throw failure;
            }
            LOG.warn("No Event was recorded: {}", Faults.describe(failure));
        }
    }

    private void record(HasMetadata resource, String name, Announcement announcement) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();

        Event event = new EventBuilder()
                .withNewMetadata()
                .withName(name)
                .withNamespace(Pods.namespace(resource))
                .endMetadata()
                .withInvolvedObject(Pods.referenceTo(resource))
                .withType(announcement.warning() ? "Warning" : "Normal")
                .withReason(announcement.reason())
                .withMessage(Ascii.truncate(announcement.message(), LONGEST_EVENT, ""))
                .withNewSource(Kubernetes.FIELD_MANAGER, null)
                .withFirstTimestamp(now)
                .withLastTimestamp(now)
                .withCount(1)
                .build();
        try {
            clusters.api().resource(event).create();
        } catch (KubernetesClientException failure) {
            if (!Faults.alreadyExists(failure)) {
                throw failure;
            }
        }
    }

    /** Waits for the primary to stop changing. A timeout is only logged, since the next operation may be a repair, and runs its own checks. */
    private static void awaitSteadyRoles(LiveComponent component, Duration limit) {
        AtomicReference<Optional<PodId>> lastPrimary = new AtomicReference<>(Optional.empty());
        AtomicReference<Duration> since = new AtomicReference<>(Heartbeat.spent());
        try {
            component.await("the roles to settle", limit, snapshot -> {
                Component seen = snapshot.component();
                Optional<PodId> primary = seen.primary().map(Member::pod);
                if (!primary.equals(lastPrimary.getAndSet(primary))) {
                    since.set(Heartbeat.spent());
                }
                boolean steady = seen.members().isEmpty()
                        || Heartbeat.spent().minus(since.get()).compareTo(STEADY_FOR) >= 0;
                Optional<Pending> problem = seen.problem().map(Pending::new);
                return Finding.unless(
                        problem.isPresent() || steady
                                ? problem
                                : Pending.of("the roles may still change, as the previous operation was terminated"));
            });
        } catch (PermanentFailure unsettled) {
            LOG.info(
                    "Continuing, although the cluster's roles have not settled since the last operation was terminated: {}",
                    unsettled.getMessage());
        }
    }
}
