package dev.dbops.activities;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import dev.dbops.activities.doctor.LiveDoctorActivities;
import dev.dbops.activities.queue.LeaseQueueActivities;
import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.describe.Description;
import dev.dbops.engine.RoleBlind;
import dev.dbops.failure.Refusal;
import dev.dbops.inventory.ClustersRequest;
import dev.dbops.inventory.Inventory;
import dev.dbops.inventory.Inventory.Item;
import dev.dbops.inventory.InventoryActivities;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.BackupMethods;
import dev.dbops.platform.Clusters;
import dev.dbops.recovery.BackupTimes;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.temporal.Payloads;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Lists clusters for "dbops clusters", a few at a time. An error in one cluster or namespace is reported in its row, and stops nothing else. */
public final class LiveInventoryActivities implements InventoryActivities {
    private static final int AT_ONCE = 10;
    private static final Duration CLUSTER_LIMIT = Duration.ofSeconds(30);
    private static final Duration PODS_LIMIT = Duration.ofSeconds(2);
    private static final Duration PAGE_TIME = Duration.ofSeconds(30);

    /** The size at which a page of results ends. Temporal warns about a payload of 512 KiB, and rejects one of 2 MiB. */
    private static final int PAGE_CHARACTERS = 200_000;

    /** The cluster name shown in the error row for a namespace that could not be listed. */
    private static final String ANY = "*";

    private final Clusters clusters;
    private final LeaseQueueActivities queues;
    private final LiveDoctorActivities doctor;

    /** What is left to inspect, by the request for the next page. Listing everything again for each page would take quadratic time. */
    private final Cache<ClustersRequest, Listing> unfinished = CacheBuilder.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(20))
            .maximumSize(4)
            .build();

    private record Listing(Clusters finder, List<ClusterRef> clusters) {}

    public LiveInventoryActivities(Clusters clusters, LeaseQueueActivities queues, LiveDoctorActivities doctor) {
        this.clusters = clusters;
        this.queues = queues;
        this.doctor = doctor;
    }

    @Override
    public Inventory takeInventory(ClustersRequest request) {
        Listing earlier = unfinished.asMap().remove(request);
        Clusters finder = earlier == null ? clusters.withCache() : earlier.finder();
        List<String> namespaces =
                request.namespace() == null ? clusters.kubernetes().namespaces() : List.of(request.namespace());
        List<Item> unlisted = new ArrayList<>();
        List<ClusterRef> all = earlier == null ? select(finder, request, namespaces, unlisted) : earlier.clusters();
        List<ClusterRef> left = all.stream()
                .filter(cluster -> request.after() == null || Clusters.ORDER.compare(cluster, request.after()) > 0)
                .toList();

        boolean first = request.after() == null;
        List<Item> items = new ArrayList<>(first ? unlisted : List.of());
        List<String> warnings = first ? doctor.hiddenPlatforms(namespaces) : List.of();
        ClusterRef last = null;
        int characters = 0;
        for (List<ClusterRef> some : Lists.partition(left, AT_ONCE)) {
            if (last != null
                    && (characters > PAGE_CHARACTERS || Heartbeat.spent().compareTo(PAGE_TIME) > 0)) {
                unfinished.put(
                        new ClustersRequest(request.namespace(), request.selector(), last), new Listing(finder, left));
                return new Inventory(clusters.kubernetes().server(), items, warnings, last);
            }
            List<Item> seen = inspect(finder, some, request.selector() != null);
            items.addAll(seen);
            characters += Payloads.json().valueToTree(seen).toString().length();
            last = some.get(some.size() - 1);
        }
        return new Inventory(clusters.kubernetes().server(), items, warnings, null);
    }

    private static List<ClusterRef> select(
            Clusters finder, ClustersRequest request, List<String> namespaces, List<Item> unlisted) {
        String selector = requireNonNullElse(request.selector(), "");
        if (namespaces.size() <= 1) {
            return finder.select(namespaces, selector);
        }
        List<ClusterRef> found = new ArrayList<>();
        for (String namespace : namespaces.stream().sorted().toList()) {
            try {
                found.addAll(finder.select(List.of(namespace), selector));
            } catch (KubernetesClientException failure) {
                if (Faults.isTransient(failure)) {
                    throw failure;
                }
                unlisted.add(Item.unread(namespace, ANY, Faults.describe(failure)));
            }
        }
        return found;
    }

    private List<Item> inspect(Clusters finder, List<ClusterRef> some, boolean selected) {
        Function<ClusterRef, Optional<Item>> timedOut = cluster ->
                unread(cluster, "no answer within " + Durations.format(CLUSTER_LIMIT) + unready(finder, cluster));
        return Parallel.mapWithin(CLUSTER_LIMIT, some, cluster -> inspect(finder, cluster, selected), timedOut).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<Item> inspect(Clusters finder, ClusterRef cluster, boolean selected) {
        try {
            ManagedCluster found = finder.find(cluster);
            if (!selected && !mayBeADatabase(found)) {
                return Optional.empty();
            }
            Description seen = Description.of(
                    finder.survey(cluster, found, false), queues.readNamedQueue(finder.queueOf(cluster, found)));
            return Optional.of(Item.of(
                    BackupMethods.exist(found)
                            ? seen.with(new BackupTimes(finder.api(), cluster, found).ages())
                            : seen));
        } catch (RuntimeException fault) {
            return unread(cluster, Faults.describe(fault));
        }
    }

    /** Names the pods that are not Ready, since a hung member is the usual cause of a timeout. */
    private static String unready(Clusters finder, ClusterRef cluster) {
        Function<ClusterRef, String> describe = each -> finder.components(each).stream()
                .flatMap(component -> component.read().pods().stream())
                .filter(pod -> !Pods.ready(pod))
                .map(pod -> "; " + Pods.name(pod) + " " + Pods.whyNotReady(pod))
                .collect(joining());
        try {
            return Parallel.mapWithin(PODS_LIMIT, List.of(cluster), describe, each -> "")
                    .get(0);
        } catch (KubernetesClientException | Refusal unreadable) {
            return "";
        }
    }

    private static Optional<Item> unread(ClusterRef cluster, String why) {
        return Optional.of(Item.unread(cluster.namespace(), cluster.name(), why));
    }

    /** Whether to list the cluster as a database. Leaves out Deployments that run no known database, since most are ordinary applications. */
    private static boolean mayBeADatabase(ManagedCluster found) {
        return !found.resources().stream().allMatch(Deployment.class::isInstance)
                || !found.components().stream()
                        .allMatch(
                                component -> component.engine() instanceof RoleBlind blind && blind.database() == null);
    }
}
