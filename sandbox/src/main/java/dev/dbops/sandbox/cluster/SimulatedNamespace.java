package dev.dbops.sandbox.cluster;

import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Pvcs;
import dev.dbops.sandbox.api.Call;
import dev.dbops.sandbox.api.Hook;
import dev.dbops.sandbox.api.Json;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.api.Reply;
import dev.dbops.sandbox.api.Rest;
import dev.dbops.sandbox.api.Store;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One simulated namespace, with methods that let a test control it. The simulation has no clock: its controllers run once whenever
 * dbops reads pods or PVCs. So dbops sees every intermediate state, however fast or slow the machine is.
 */
public final class SimulatedNamespace {
    private final String name;
    private final Store store;
    private final Rest rest;
    private final Set<String> held = new HashSet<>();
    private final SimulatedDatabase database;
    private final Kubelet kubelet;
    private final List<Hook> hooks = new CopyOnWriteArrayList<>();
    private final List<Call> writes = new CopyOnWriteArrayList<>();

    SimulatedNamespace(String name, Store store, Store nodes) {
        this.name = name;
        this.store = store;
        this.rest = new Rest(store);
        this.database = new SimulatedDatabase(store, held);
        this.kubelet = new Kubelet(store, database, held, nodes);
    }

    public String name() {
        return name;
    }

    /** Creates or replaces the objects, and runs the simulation until their pods have started. */
    public SimulatedNamespace create(HasMetadata... objects) {
        synchronized (store) {
            Stream.of(objects).forEach(store::save);
            settle();
        }
        return this;
    }

    /** Modifies an object directly, as another controller or a user would. */
    public <T extends HasMetadata> void edit(Class<T> type, String name, Consumer<T> change) {
        synchronized (store) {
            T object = store.find(type, name).orElseThrow();
            change.accept(object);
            store.save(object);
        }
    }

    /** Deletes an object immediately, with no grace period. */
    public void delete(Class<? extends HasMetadata> type, String name) {
        synchronized (store) {
            store.remove(store.find(type, name).orElseThrow());
        }
    }

    /** Modifies the object that the API request names, to cause a resourceVersion conflict. Returns false if the request names no object. */
    public boolean touch(Call call) {
        synchronized (store) {
            if (call.name().isEmpty()) {
                return false;
            }
            HasMetadata object = rest.target(call);
            object.getMetadata()
                    .getAnnotations()
                    .put("example.com/touched", object.getMetadata().getResourceVersion());
            store.save(object);
            return true;
        }
    }

    /** Returns copies of all objects of this type, without advancing the simulation. */
    public <T extends HasMetadata> List<T> all(Class<T> type) {
        synchronized (store) {
            return store.all(type).stream()
                    .map(object -> Json.convert(store.json(object), type))
                    .toList();
        }
    }

    public <T extends HasMetadata> T get(Class<T> type, String name) {
        synchronized (store) {
            return Json.convert(store.json(store.find(type, name).orElseThrow()), type);
        }
    }

    /** Returns the names of the pods that are labelled as primary. */
    public List<String> primaries() {
        return all(Pod.class).stream()
                .filter(SimulatedDatabase::isPrimary)
                .map(Pods::name)
                .toList();
    }

    /** Returns the pod terminations and promotions so far. */
    public Chronicle chronicle() {
        synchronized (store) {
            return database.chronicle();
        }
    }

    /** Returns, by pod name, the configuration that each pod's database last loaded, at startup or on a reload. */
    public Map<String, String> settingsInEffect() {
        synchronized (store) {
            return kubelet.settingsInEffect();
        }
    }

    /** Returns dbops' successful write requests to the API server, in order. */
    public List<Call> writes() {
        return List.copyOf(writes);
    }

    /** Adds a hook that intercepts API requests. The hook that was added last runs first. */
    public void intercept(Hook hook) {
        hooks.add(hook);
    }

    /** Until {@link #release}, keeps the named pod from becoming Ready or the named PVC from growing. The name "job" blocks Jobs; "registry" blocks image pulls. */
    public void hold(String name) {
        synchronized (store) {
            held.add(name);
        }
    }

    public void release(String name) {
        synchronized (store) {
            held.remove(name);
            step();
        }
    }

    /** Makes a pod not Ready until it is replaced. */
    public void makeUnready(String pod) {
        synchronized (store) {
            kubelet.makeUnready(store.find(Pod.class, pod).orElseThrow());
        }
    }

    /** Makes a member crash at every start until it is replaced, and keeps the database from promoting a replica by itself. */
    public void crash(String pod) {
        synchronized (store) {
            held.add(SimulatedDatabase.FAILOVER);
            kubelet.crash(store.find(Pod.class, pod).orElseThrow());
        }
    }

    /** Replaces a pod's data with a new, empty database, as a bug in its startup script might. The pod stays Ready. */
    public void wipe(String member) {
        synchronized (store) {
            kubelet.wipe(member);
        }
    }

    /** Switches the primary over without dbops, as an administrator would. */
    public void promote(String pod) {
        synchronized (store) {
            database.promote(store.find(Pod.class, pod).orElseThrow(), Chronicle.Cause.ADMINISTRATOR);
            settle();
        }
    }

    /** Runs the simulated controllers until no object changes any more. */
    public void settle() {
        synchronized (store) {
            for (long before = -1; before != store.version(); step()) {
                before = store.version();
            }
        }
    }

    public PodShell.Result exec(String pod, List<String> command) {
        synchronized (store) {
            step();
            return kubelet.exec(pod, command);
        }
    }

    Reply answer(Call call) {
        Supplier<Reply> api = () -> serve(call);
        for (Hook hook : hooks) {
            Supplier<Reply> inner = api;
            api = () -> hook.answer(call, inner);
        }
        return api.get();
    }

    private Reply serve(Call call) {
        synchronized (store) {
            Reply reply =
                    switch (call.subresource()) {
                        case "eviction" ->
                            kubelet.evict(
                                    (Pod) rest.targetAsExpected(call, "/deleteOptions/preconditions"),
                                    call.isDryRunEviction());
                        case "log" -> Reply.ok(Jobs.log((Pod) rest.target(call)));
                        default -> rest.answer(call);
                    };
            if (call.writes()) {
                writes.add(call);
            } else if (call.kind() == Kind.POD || call.kind() == Kind.PVC) {
                step();
            }
            return reply;
        }
    }

    /** Runs each simulated controller once. A pod that is created by this call starts only on the next call. */
    private void step() {
        List<Pod> earlier =
                store.all(Pod.class).stream().filter(pod -> !Jobs.owns(pod)).toList();
        List<Pod> leaving = earlier.stream().filter(Pods::terminating).toList();
        new StatefulSets(store, kubelet).step();
        new Deployments(store, kubelet).step();
        new Jobs(store, database, held).step();
        bindAndExpandPvcs();
        database.step();
        earlier.stream().filter(pod -> !Pods.terminating(pod)).forEach(kubelet::sync);
        leaving.forEach(kubelet::finish);
    }

    private void bindAndExpandPvcs() {
        for (PersistentVolumeClaim pvc : store.all(PersistentVolumeClaim.class)) {
            if (!Pvcs.capacity(pvc).equals(Pvcs.requested(pvc)) && !held.contains(Pods.name(pvc))) {
                pvc.setStatus(new PersistentVolumeClaimStatusBuilder()
                        .withPhase("Bound")
                        .withCapacity(pvc.getSpec().getResources().getRequests())
                        .build());
                store.save(pvc);
            }
        }
    }
}
