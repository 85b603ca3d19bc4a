package dev.dbops.kubernetes;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Faults;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A patch of only the named fields, which applies only if the object has not changed since it was read. */
public final class Patch {
    private static final int TRIES_ON_CONFLICT = 8;

    private final ObjectNode root = JsonNodeFactory.instance.objectNode();

    /** Returns the patch's JSON object at a path such as /spec/template, creating it if needed. Setting a field to null there deletes the field. */
    public ObjectNode at(String pointer) {
        return root.withObject(pointer);
    }

    public Patch annotate(String key, @Nullable String value) {
        at("/metadata/annotations").put(key, value);
        return this;
    }

    /** Reads the object, lets the caller fill in a JSON merge patch, and sends that unless it is empty. Lists are replaced whole. */
    public static <T extends HasMetadata> T merge(Resource<T> resource, BiConsumer<T, Patch> change) {
        return apply(resource, PatchType.JSON_MERGE, change);
    }

    /** Patches an object, then gives the changed fields back to their previous field managers (such as Helm), unless {@code keeps} is true. */
    public static <T extends HasMetadata> T borrowing(
            Resource<T> resource, PatchType type, BiConsumer<T, Patch> change, Predicate<T> keeps) {
        T written = apply(resource, type, (object, patch) -> {
            change.accept(object, patch);
            BorrowedFields.note(object, patch.root).ifPresent(note -> patch.annotate(BorrowedFields.ANNOTATION, note));
        });
        if (keeps.test(written) || BorrowedFields.givenBack(written).isEmpty()) {
            return written;
        }
        // Restore managedFields in a second patch. That patch must change nothing else, or dbops would become a field
        // manager again.
        BiConsumer<T, Patch> giveBack =
                (object, patch) -> BorrowedFields.givenBack(object).ifPresent(entries -> {
                    patch.annotate(BorrowedFields.ANNOTATION, null);
                    patch.at("/metadata").set("managedFields", Payloads.json().valueToTree(entries));
                });
        return apply(resource, type, giveBack);
    }

    /** Deletes the object, unless it has changed since it was read: that fails with a conflict. */
    public static void deleteIfUnchanged(KubernetesClient api, HasMetadata object) {
        String version = object.getMetadata().getResourceVersion();
        api.resource(object).lockResourceVersion(version).delete();
    }

    /** Sends a merge patch as a dry run, and returns the resulting object. Throws a Refusal if the API server or a webhook rejects the patch. */
    public static <T extends HasMetadata> T dryRun(Resource<T> resource, Consumer<Patch> change) {
        Patch patch = new Patch();
        change.accept(patch);
        PatchContext context = strictly(PatchType.JSON_MERGE);
        context.setDryRun(List.of("All"));
        try {
            return resource.patch(context, patch.root.toString());
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 400, 403, 422);
            throw new Refusal(Faults.describe(failure));
        }
    }

    private static <T extends HasMetadata> T apply(Resource<T> resource, PatchType type, BiConsumer<T, Patch> change) {
        for (int tried = 1; ; tried++) {
            T current = resource.get();
            if (current == null) {
                throw new PermanentFailure("an object that the operation was changing has been deleted");
            }
            Patch patch = new Patch();
            change.accept(current, patch);
            if (patch.root.isEmpty()) {
                return current;
            }
            patch.at("/metadata").put("resourceVersion", current.getMetadata().getResourceVersion());
            try {
                return resource.patch(strictly(type), patch.root.toString());
            } catch (KubernetesClientException failure) {
                if (failure.getCode() != 409 || tried == TRIES_ON_CONFLICT) {
                    throw failure;
                }
            }
        }
    }

    /** Returns patch options with strict field validation, so that an unknown field fails the write instead of being silently dropped. */
    private static PatchContext strictly(PatchType type) {
        return new PatchContext.Builder()
                .withPatchType(type)
                .withFieldValidation("Strict")
                .build();
    }
}
