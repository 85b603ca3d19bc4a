package dev.dbops.sandbox.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/** Holds the Kubernetes objects of one simulated namespace. Callers must synchronize on the store, and save each object that they change. */
public final class Store {
    private static final AtomicLong VERSION = new AtomicLong();

    private final String namespace;
    private final Map<Class<?>, Map<String, Entry>> entries = new HashMap<>();
    private final BiConsumer<HasMetadata, String> watchers;
    private long version;

    private record Entry(HasMetadata object, ObjectNode json) {}

    /** {@code watchers} receives each changed object and its watch event. */
    Store(String namespace, BiConsumer<HasMetadata, String> watchers) {
        this.namespace = namespace;
        this.watchers = watchers;
    }

    /** Returns a counter that increases whenever an object in this store changes. */
    public long version() {
        return version;
    }

    public <T extends HasMetadata> List<T> all(Class<T> type) {
        return of(type).values().stream()
                .map(entry -> type.cast(entry.object()))
                .toList();
    }

    public <T extends HasMetadata> List<T> ownedBy(HasMetadata owner, Class<T> type) {
        return all(type).stream()
                .filter(object -> object.hasOwnerReferenceFor(owner))
                .toList();
    }

    public <T extends HasMetadata> Optional<T> find(Class<T> type, String name) {
        return Optional.ofNullable(of(type).get(name)).map(entry -> type.cast(entry.object()));
    }

    /** Returns the object's JSON as it was last saved. */
    public ObjectNode json(HasMetadata object) {
        return requireNonNull(of(object.getClass()).get(Pods.name(object))).json();
    }

    /** Creates or replaces the object. As on a real API server, saving an unchanged object does not change its resourceVersion. */
    public void save(HasMetadata object) {
        ObjectMeta metadata = object.getMetadata();
        Entry old = of(object.getClass()).get(metadata.getName());
        ObjectMeta known = old == null ? newMetadata(metadata) : old.object().getMetadata();
        metadata.setNamespace(namespace.isEmpty() ? null : namespace);
        metadata.setUid(known.getUid());
        metadata.setCreationTimestamp(known.getCreationTimestamp());
        metadata.setGeneration(known.getGeneration());
        metadata.setResourceVersion(known.getResourceVersion());
        ObjectNode json = Json.tree(object);
        if (old != null && json.equals(old.json())) {
            return;
        }
        if (old != null && !json.path("spec").equals(old.json().path("spec"))) {
            metadata.setGeneration(metadata.getGeneration() + 1);
        }
        version = VERSION.incrementAndGet();
        metadata.setResourceVersion(String.valueOf(version));
        json.withObject("/metadata")
                .put("generation", metadata.getGeneration())
                .put("resourceVersion", metadata.getResourceVersion());
        of(object.getClass()).put(metadata.getName(), new Entry(object, json));
        watchers.accept(object, event(old == null ? "ADDED" : "MODIFIED", object));
    }

    /** Removes the object, and any pods that it owns. */
    public void remove(HasMetadata object) {
        String event = event("DELETED", object);
        of(object.getClass()).remove(Pods.name(object));
        version = VERSION.incrementAndGet();
        watchers.accept(object, event);
        ownedBy(object, Pod.class).forEach(this::remove);
    }

    List<? extends HasMetadata> select(Call call) {
        return all(call.kind().type()).stream().filter(call::selects).toList();
    }

    String event(String type, HasMetadata object) {
        return Json.object().put("type", type).set("object", json(object)).toString();
    }

    private static ObjectMeta newMetadata(ObjectMeta given) {
        ObjectMeta created = new ObjectMeta();
        created.setUid(UUID.randomUUID().toString());
        created.setCreationTimestamp(requireNonNullElse(
                given.getCreationTimestamp(),
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString()));
        created.setGeneration(1L);
        return created;
    }

    private Map<String, Entry> of(Class<?> type) {
        return entries.computeIfAbsent(type, unseen -> new TreeMap<>());
    }
}
