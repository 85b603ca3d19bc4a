package dev.dbops.revision;

import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.watch.Complaints;
import dev.dbops.watch.Handler;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the StatefulSets. A watch begins by listing them, so a deploy during an outage is seen too. */
public final class RolloutWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RolloutWatcher.class);

    /** From memory, with no request. It is how a start that failed is tried again. */
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(15);

    private final AutoRollouts rollouts;
    private final List<SharedIndexInformer<StatefulSet>> informers;

    /** By UID, the generation that has been seen to. */
    private final Map<String, Long> handled = new ConcurrentHashMap<>();

    private final Complaints complaints = new Complaints();

    /** Begins at once, in the namespaces that the worker serves. */
    public RolloutWatcher(Kubernetes kubernetes, AutoRollouts rollouts) {
        this.rollouts = rollouts;
        var sets = kubernetes.api().apps().statefulSets();
        informers = kubernetes.namespaces().isEmpty()
                ? List.of(watch(sets.inAnyNamespace(), "all namespaces"))
                : kubernetes.namespaces().stream()
                        .map(name -> watch(sets.inNamespace(name), name))
                        .toList();
    }

    private SharedIndexInformer<StatefulSet> watch(Informable<StatefulSet> sets, String where) {
        SharedIndexInformer<StatefulSet> informer = sets.runnableInformer(LOOK_AGAIN.toMillis())
                .addEventHandler(new Handler<StatefulSet>(this::consider, this::forget))
                .exceptionHandler((started, failure) -> {
                    complaints.about("watch the StatefulSets in " + where, failure);
                    return true;
                });
        var unused = informer.start().thenRun(() -> LOG.info("Watching the StatefulSets in {}", where));
        return informer;
    }

    private void consider(StatefulSet set) {
        ObjectMeta metadata = set.getMetadata();
        if (!AutoRollouts.due(set) || metadata.getGeneration().equals(handled.get(metadata.getUid()))) {
            return;
        }
        try {
            rollouts.startOnce(set);
            handled.put(metadata.getUid(), metadata.getGeneration());
            complaints.forget(subject(set));
        } catch (RuntimeException failure) {
            complaints.about(subject(set), failure);
        }
    }

    private static String subject(StatefulSet set) {
        return "start the rollout of " + set.getMetadata().getNamespace() + "/" + Pods.name(set);
    }

    @Override
    public void close() {
        informers.forEach(SharedIndexInformer::stop);
    }

    private void forget(StatefulSet set) {
        handled.remove(set.getMetadata().getUid());
        complaints.forget(subject(set));
    }
}
