package dev.dbops.watch;

import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.util.function.Consumer;

/** Treats an object that is new, changed or merely listed again alike. */
public record Handler<T>(Consumer<T> consider, Consumer<T> forget) implements ResourceEventHandler<T> {
    @Override
    public void onAdd(T object) {
        consider.accept(object);
    }

    @Override
    public void onUpdate(T before, T after) {
        consider.accept(after);
    }

    @Override
    public void onDelete(T object, boolean finalStateUnknown) {
        forget.accept(object);
    }
}
