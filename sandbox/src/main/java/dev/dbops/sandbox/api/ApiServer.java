package dev.dbops.sandbox.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** The simulated Kubernetes API server. Routes each request to its namespace, lists across namespaces, and sends watch events. */
public final class ApiServer {
    private final Map<String, Store> stores = new ConcurrentHashMap<>();
    private final Map<Consumer<String>, Call> watches = new ConcurrentHashMap<>();
    private final Function<Call, Reply> namespaces;

    public ApiServer(Function<Call, Reply> namespaces) {
        this.namespaces = namespaces;
    }

    /** Returns the namespace's object store. Cluster-scoped objects are kept under the namespace "". */
    public Store store(String namespace) {
        return stores.computeIfAbsent(namespace, name -> new Store(name, this::publish));
    }

    /** Returns an in-memory HTTP transport that connects a fabric8 client to this server without a socket. */
    public HttpClient.Factory transport() {
        return new MemoryClient.Transport(this);
    }

    Reply answer(StandardHttpRequest request) {
        try {
            Call call = Call.of(request)
                    .orElseThrow(() -> Rejection.notFound(request.uri().getPath()));
            return call.namespace().isEmpty() && call.name().isEmpty() && !call.writes()
                    ? listAll(call)
                    : namespaces.apply(call);
        } catch (Rejection rejection) {
            return rejection.reply();
        }
    }

    /** Starts a watch: sends an ADDED event for each matching object that exists, and then an event for each change. */
    void watch(Call call, Consumer<String> watcher) {
        watches.put(watcher, call);
        for (Store store : stores.values()) {
            synchronized (store) {
                store.select(call).forEach(object -> watcher.accept(store.event("ADDED", object)));
            }
        }
    }

    void unwatch(Consumer<String> watcher) {
        watches.remove(watcher);
    }

    private Reply listAll(Call call) {
        List<ObjectNode> items = new ArrayList<>();
        for (Store store : new TreeMap<>(stores).values()) {
            synchronized (store) {
                store.select(call).forEach(object -> items.add(store.json(object)));
            }
        }
        return Rest.list(items);
    }

    private void publish(HasMetadata object, String event) {
        watches.forEach((watcher, call) -> {
            if (call.selects(object)) {
                watcher.accept(event);
            }
        });
    }
}
