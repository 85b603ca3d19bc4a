package dev.dbops.managementcenter.kubernetes;

import dev.dbops.attempt.Faults;
import dev.dbops.failure.Refusal;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.desired.Owner;
import dev.dbops.managementcenter.spec.ManagementCenterSpec;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Signals a ManagementCenter's workflow when the resource, an object that it owns, or a Secret that it refers to changes.
 *
 * <p>Each watch starts with a list, so changes made while the worker was down are seen too. Each referenced Secret has its own
 * watch, so that the worker never receives unrelated Secrets.
 */
public final class CenterWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CenterWatcher.class);
    private static final Duration RESTART_STOPPED_WATCHES = Duration.ofSeconds(10);

    /** The informer's resync period. Each resync does a signal-with-start for every ManagementCenter, which restarts a workflow that was terminated. */
    private static final Duration RESYNC = Duration.ofMinutes(30);

    private static final List<Kind> ALWAYS_WATCHED =
            List.of(Kind.Service, Kind.Ingress, Kind.Secret, Kind.StatefulSet, Kind.Pod, Kind.PersistentVolumeClaim);

    private final KubernetesClient client;
    private final List<String> namespaces;
    private final Consumer<CenterRef> wake;
    private final Map<CenterRef, Set<Watch>> needs = new ConcurrentHashMap<>();
    private final Map<Watch, SharedIndexInformer<GenericKubernetesResource>> running = new ConcurrentHashMap<>();
    private final Map<Watch, String> lastErrors = new HashMap<>();
    private final ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();

    /** Creates a watcher for the given namespaces, or for all namespaces if the list is empty. */
    public CenterWatcher(KubernetesClient client, List<String> namespaces, Consumer<CenterRef> wake) {
        this.client = client;
        this.namespaces = namespaces;
        this.wake = wake;
    }

    public void start() {
        var unused = executor.scheduleWithFixedDelay(
                this::reconcileWatches, 0, RESTART_STOPPED_WATCHES.toSeconds(), TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        executor.shutdownNow();
        running.values().forEach(SharedIndexInformer::stop);
    }

    private void reconcileWatches() {
        Set<Watch> wanted = new HashSet<>();
        (namespaces.isEmpty() ? List.of("") : namespaces)
                .forEach(scope -> wanted.add(new Watch(Kind.ManagementCenter, scope, "")));
        needs.values().forEach(wanted::addAll);
        running.forEach((watch, informer) -> {
            if (!wanted.contains(watch)
                    || informer.stopped().toCompletableFuture().isDone()) {
                informer.stop();
                running.remove(watch);
            }
        });
        lastErrors.keySet().retainAll(wanted);
        wanted.stream().filter(watch -> !running.containsKey(watch)).forEach(this::begin);
    }

    private void begin(Watch watch) {
        try {
            var source = source(watch);
            // List first, because an informer would log a stack trace on every retry while the CRD is missing.
            source.list(new ListOptionsBuilder().withLimit(1L).build());
            boolean resources = watch.kind() == Kind.ManagementCenter;
            running.put(watch, source.inform(new Handler(watch), resources ? RESYNC.toMillis() : 0));
            lastErrors.remove(watch);
            LOG.atLevel(resources ? Level.INFO : Level.DEBUG).log("Watching {}", watch);
            // Reconcile now, because a new informer does not report objects that were deleted just before it started.
            wakeThoseThatNeed(watch);
        } catch (RuntimeException e) {
            String cause = Faults.hasCode(e, 404) ? "its CRD is not installed" : Faults.describe(e);
            if (!executor.isShutdown() && !cause.equals(lastErrors.put(watch, cause))) {
                LOG.warn("Cannot watch {}, and will keep trying: {}", watch, cause);
            }
        }
    }

    private FilterWatchListDeletable<
                    GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            source(Watch watch) {
        var all = watch.kind().in(client);
        var scoped = watch.namespace().isEmpty() ? all.inAnyNamespace() : all.inNamespace(watch.namespace());
        if (!watch.name().isEmpty()) {
            return scoped.withField("metadata.name", watch.name());
        }
        return watch.kind() == Kind.ManagementCenter ? scoped : scoped.withLabels(Owner.COMMON_LABELS);
    }

    private void resourceChanged(Watch seenBy, CenterResource resource) {
        Set<Watch> watches = new HashSet<>();
        ALWAYS_WATCHED.forEach(kind -> watches.add(new Watch(kind, seenBy.namespace(), "")));
        try {
            ManagementCenterSpec spec = resource.spec();
            spec.inputSecrets()
                    .forEach(name ->
                            watches.add(new Watch(Kind.Secret, resource.ref().namespace(), name)));
            if (spec.externalConnectivity().route() != null) {
                watches.add(new Watch(Kind.Route, seenBy.namespace(), ""));
            }
        } catch (Refusal e) {
            LOG.debug("ManagementCenter {} has an invalid spec, which its workflow will report", resource.ref());
        }
        if (!watches.equals(needs.put(resource.ref(), watches))) {
            executor.execute(this::reconcileWatches);
        }
        wake.accept(resource.ref());
    }

    private void wakeThoseThatNeed(Watch watch) {
        needs.forEach((center, watches) -> {
            if (watches.contains(watch)) {
                wake.accept(center);
            }
        });
    }

    /** What one informer watches. An empty namespace means all namespaces. An empty name means every object of that kind that belongs to a Management Center. */
    private record Watch(Kind kind, String namespace, String name) {
        @Override
        public String toString() {
            return kind + (name.isEmpty() ? " objects" : " " + name) + " in "
                    + (namespace.isEmpty() ? "all namespaces" : namespace);
        }
    }

    private final class Handler implements ResourceEventHandler<GenericKubernetesResource> {
        private final Watch watch;

        Handler(Watch watch) {
            this.watch = watch;
        }

        @Override
        public void onAdd(GenericKubernetesResource object) {
            if (watch.kind() == Kind.ManagementCenter) {
                resourceChanged(watch, new CenterResource(client, object));
            } else if (!watch.name().isEmpty()) {
                wakeThoseThatNeed(watch);
            } else {
                String instance = object.getMetadata().getLabels().getOrDefault(Owner.INSTANCE_LABEL, "");
                String namespace = object.getMetadata().getNamespace();
                needs.keySet().stream()
                        .filter(center -> center.name().equals(instance)
                                && center.namespace().equals(namespace))
                        .forEach(wake);
            }
        }

        @Override
        public void onUpdate(GenericKubernetesResource before, GenericKubernetesResource after) {
            if (!before.getMetadata().getLabels().equals(after.getMetadata().getLabels())
                    && watch.kind() != Kind.ManagementCenter) {
                onAdd(before);
            }
            onAdd(after);
        }

        @Override
        public void onDelete(GenericKubernetesResource object, boolean finalStateUnknown) {
            if (watch.kind() == Kind.ManagementCenter) {
                CenterRef center = new CenterResource(client, object).ref();
                needs.remove(center);
                wake.accept(center);
            } else {
                onAdd(object);
            }
        }
    }
}
