package dev.dbops.sandbox.cluster;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Quantities;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Templates;
import dev.dbops.sandbox.api.Rejection;
import dev.dbops.sandbox.api.Reply;
import dev.dbops.sandbox.api.Store;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Simulates the scheduler and the kubelet: schedules, starts and stops pods, and runs commands in them. */
final class Kubelet {
    private static final String NODE_CPUS = "64";

    private final Store store;
    private final SimulatedDatabase database;
    private final Set<String> held;
    private final Store nodes;
    private final Set<String> unready = new HashSet<>();
    private final Set<String> wiped = new HashSet<>();
    private final Map<String, String> inEffect = new TreeMap<>();
    private final Map<String, Mounted> mounted = new HashMap<>();

    /** A pod's mounted ConfigMap files, by path. They are refreshed only when the pod object changes; the kubelet's periodic sync is not simulated. */
    private record Mounted(String podVersion, Map<String, String> files) {}

    Kubelet(Store store, SimulatedDatabase database, Set<String> held, Store nodes) {
        this.store = store;
        this.database = database;
        this.held = held;
        this.nodes = nodes;
    }

    static Pod podOf(HasMetadata owner, String name, PodTemplateSpec template) {
        Pod pod = new PodBuilder()
                .withMetadata(template.getMetadata())
                .withSpec(template.getSpec())
                .build();
        pod.getMetadata().setName(name);
        pod.getMetadata().setOwnerReferences(List.of(ownerReference(owner)));
        pod.getMetadata().setLabels(new HashMap<>(pod.getMetadata().getLabels()));

        return pod;
    }

    static OwnerReference ownerReference(HasMetadata owner) {
        String uid = owner.getMetadata().getUid();
        return new OwnerReference(owner.getApiVersion(), true, true, owner.getKind(), Pods.name(owner), uid);
    }

    void sync(Pod pod) {
        start(pod);
        Mounted present = mounted.get(Pods.name(pod));
        String version = pod.getMetadata().getResourceVersion();
        if (present == null || !present.podVersion().equals(version)) {
            mounted.put(Pods.name(pod), new Mounted(version, files(pod)));
        }
    }

    private void start(Pod pod) {
        if (Pods.ready(pod) || unready.contains(pod.getMetadata().getUid())) {
            return;
        }
        Optional<PodStatus> failure = held.contains("registry")
                ? Optional.of(PodStatuses.waiting(pod, "ErrImagePull", "the registry does not respond"))
                : PodStatuses.pullFailure(pod).or(() -> startFailure(pod));
        if (failure.isEmpty()) {
            database.join(pod);
            if (pod.getStatus() == null || !"Running".equals(pod.getStatus().getPhase())) {
                load(pod, files(pod));
            }
        }
        pod.setStatus(failure.orElseGet(() -> PodStatuses.running(pod, !held.contains(Pods.name(pod)))));
        store.save(pod);
    }

    Map<String, String> settingsInEffect() {
        return new TreeMap<>(inEffect);
    }

    private void load(Pod pod, Map<String, String> files) {
        if (!files.isEmpty() && !rejected(files)) {
            inEffect.put(Pods.name(pod), String.join("", files.values()));
        }
    }

    void wipe(String member) {
        wiped.add(member);
    }

    void makeUnready(Pod pod) {
        unready.add(pod.getMetadata().getUid());
        pod.setStatus(PodStatuses.running(pod, false));
        store.save(pod);
    }

    void crash(Pod pod) {
        unready.add(pod.getMetadata().getUid());
        pod.getMetadata().getLabels().remove(SimulatedDatabase.ROLE);
        pod.setStatus(PodStatuses.waiting(pod, "CrashLoopBackOff", "back-off restarting failed container"));
        pod.getStatus().setPhase("Running");
        store.save(pod);
    }

    /** Stops a terminating pod's containers, unless the name "kubelet" is held, and removes the pod unless it has a finalizer. */
    void finish(Pod pod) {
        if (pod.getFinalizers().isEmpty()) {
            store.remove(pod);
        } else if (!held.contains("kubelet")) {
            pod.setStatus(PodStatuses.exited(pod, 0));
            store.save(pod);
        }
    }

    void terminate(Pod pod) {
        terminate(pod, false);
    }

    Reply evict(Pod pod, boolean dryRun) {
        for (PodDisruptionBudget budget : store.all(PodDisruptionBudget.class)) {
            if (Pods.ready(pod)
                    && budget.getStatus().getDisruptionsAllowed() == 0
                    && hasLabels(pod, budget.getSpec().getSelector().getMatchLabels())) {
                throw new Rejection(
                        429, "TooManyRequests", "Cannot evict pod as it would violate the pod's disruption budget.");
            }
        }
        if (!dryRun) {
            terminate(pod, true);
        }
        return Reply.ok("{\"kind\":\"Status\",\"apiVersion\":\"v1\",\"status\":\"Success\"}");
    }

    /** Simulates kubectl exec. Only two programs exist: cat, and db-admin, the simulated database's admin tool. */
    PodShell.Result exec(String name, List<String> command) {
        Pod pod = store.find(Pod.class, name)
                .filter(found -> Pods.running(
                        found, found.getSpec().getContainers().get(0).getName()))
                .orElseThrow(() -> new IllegalStateException(name + " is not running"));
        Map<String, String> files = requireNonNull(mounted.get(Pods.name(pod))).files();
        if (command.size() == 2 && command.get(0).equals("cat")) {
            String text = files.get(command.get(1));
            return text == null ? new PodShell.Result(1, "", "cat: no such file") : new PodShell.Result(0, text, "");
        } else if (command.equals(List.of("db-admin", "identity"))) {
            return new PodShell.Result(0, wiped.contains(name) ? "empty" : "first", "");
        } else if (command.equals(List.of("db-admin", "promote"))) {
            database.promote(pod, Chronicle.Cause.ADMINISTRATOR);
            return new PodShell.Result(0, "", "");
        } else if (command.equals(List.of("db-admin", "copy"))) {
            wiped.remove(name);
            return new PodShell.Result(0, "", "");
        } else if (command.equals(List.of("db-admin", "reload"))) {
            load(pod, files);
            return rejected(files)
                    ? new PodShell.Result(1, "", "invalid value: broken")
                    : new PodShell.Result(0, "reloaded", "");
        }
        return new PodShell.Result(127, "", command.get(0) + ": not found");
    }

    private void terminate(Pod pod, boolean evicted) {
        if (!Pods.terminating(pod)) {
            database.leave(pod, evicted);
            inEffect.remove(Pods.name(pod));
            pod.getMetadata()
                    .setDeletionTimestamp(
                            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
            store.save(pod);
        }
    }

    private Optional<PodStatus> startFailure(Pod pod) {
        if (fitsNoNode(pod) || !schedule(pod)) {
            return Optional.of(PodStatuses.unschedulable());
        }
        return rejected(files(pod))
                ? Optional.of(PodStatuses.waiting(pod, "CrashLoopBackOff", "back-off restarting failed container"))
                : Optional.empty();
    }

    /**
     * Assigns the pod to the first matching node that is not cordoned, and returns false if there is none. A pod without a
     * nodeSelector gets no node, because nodes are shared by all namespaces and would let tests affect each other.
     */
    private boolean schedule(Pod pod) {
        PodSpec spec = pod.getSpec();
        if (spec.getNodeName() != null || spec.getNodeSelector().isEmpty()) {
            return true;
        }
        synchronized (nodes) {
            for (Node node : nodes.all(Node.class)) {
                if (!Nodes.cordoned(node) && hasLabels(node, spec.getNodeSelector())) {
                    spec.setNodeName(Pods.name(node));
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean hasLabels(HasMetadata object, Map<String, String> labels) {
        return object.getMetadata().getLabels().entrySet().containsAll(labels.entrySet());
    }

    /** Returns whether the simulated database rejects these config files, which it does if any contains the word "broken". */
    private static boolean rejected(Map<String, String> files) {
        return files.values().stream().anyMatch(text -> text.contains("broken"));
    }

    private static boolean fitsNoNode(Pod pod) {
        return pod.getSpec().getContainers().stream()
                .map(container ->
                        Templates.resources(container.getResources()).requests().getOrDefault("cpu", "0"))
                .anyMatch(cpu -> Quantities.compare(cpu, NODE_CPUS) > 0);
    }

    /** Returns the content of each ConfigMap file that the pod mounts, by path. */
    private Map<String, String> files(Pod pod) {
        Map<String, String> files = new HashMap<>();
        for (VolumeMount mount : pod.getSpec().getContainers().get(0).getVolumeMounts()) {
            pod.getSpec().getVolumes().stream()
                    .filter(volume -> volume.getName().equals(mount.getName()) && volume.getConfigMap() != null)
                    .flatMap(volume ->
                            store.find(ConfigMap.class, volume.getConfigMap().getName()).stream())
                    .forEach(map ->
                            map.getData().forEach((key, text) -> files.put(mount.getMountPath() + "/" + key, text)));
        }
        return files;
    }
}
