package dev.dbops.workload;

import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/** The replica count in a resource's spec. Stopping the resource saves the count in the dbops.dev/stopped-replicas annotation. */
public record Count(HasMetadata resource, String field, int value) {
    private static final String STOPPED = "dbops.dev/stopped-replicas";

    /** Whether the replica count still has to be changed. Fails if someone else has set it to a value other than {@code from} or {@code to}. */
    public static boolean isDue(int from, int to, int present, String writer, String title) {
        if (present != from && present != to) {
            throw new PermanentFailure(writer + " has meanwhile scaled " + title + " to " + present
                    + "; dbops does not overwrite that, so try again if you still want the change");
        }
        return present != to;
    }

    public void change(int from, int to, String writer, String title, Patch patch) {
        if (isDue(from, to, value, writer, title)) {
            patch.at("/spec").put(field, to);
        }
    }

    /** Returns the replica count saved by the last stop, or null if it is missing or invalid, in which case "dbops start" asks for a count. */
    public @Nullable Integer beforeStop() {
        return Pods.annotation(resource, STOPPED)
                .filter(text -> text.matches("\\d{1,6}"))
                .map(Integer::valueOf)
                .orElse(null);
    }

    /** Saves the replica count in an annotation and scales to zero. A resource that is already stopped keeps its saved count. */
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
