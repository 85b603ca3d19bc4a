package dev.dbops.workload;

import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/** A replica count in a resource's spec, as it was read. A stop saves the previous count in an annotation. */
public record Count(HasMetadata resource, String field, int value) {
    private static final String STOPPED = "dbops.dev/stopped-replicas";

    /** Whether the change still has to be made. Fails if the count is neither the old nor the new value. */
    public static boolean isDue(int from, int to, int present, String writer, String title) {
        if (present != from && present != to) {
            throw new PermanentFailure(writer + " has meanwhile scaled " + title + " to " + present);
        }
        return present != to;
    }

    public void change(int from, int to, String writer, String title, Patch patch) {
        if (isDue(from, to, value, writer, title)) {
            patch.at("/spec").put(field, to);
        }
    }

    /** The count saved by the last stop. Null if it is missing or unreadable, so that dbops start asks for a size. */
    public @Nullable Integer beforeStop() {
        return Pods.annotation(resource, STOPPED)
                .filter(text -> text.matches("\\d{1,6}"))
                .map(Integer::valueOf)
                .orElse(null);
    }

    /** Saves the count and sets it to zero. An earlier saved count is kept only if the resource is already stopped. */
    public void stop(Patch patch) {
        if (value > 0 || beforeStop() == null) {
            patch.annotate(STOPPED, String.valueOf(value)).at("/spec").put(field, 0);
        }
    }

    public void start(int replicas, Patch patch) {
        if (value == 0) {
            patch.at("/spec").put(field, replicas);
        }
    }

    public void forgetStop(Patch patch) {
        Pods.annotation(resource, STOPPED).ifPresent(record -> patch.annotate(STOPPED, null));
    }
}
