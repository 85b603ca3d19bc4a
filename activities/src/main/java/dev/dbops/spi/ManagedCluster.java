package dev.dbops.spi;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster.Restriction;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.StopRecord;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hold.Window;
import dev.dbops.kubernetes.Pods;
import dev.dbops.steps.WorkloadActivities.Size;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster as one activity found it. Every write looks first, and does nothing that has been done. */
public interface ManagedCluster {
    String platform();

    List<ManagedComponent> components();

    Availability availability();

    /** The operations that it rules out in any state, those of a database before those of its helpers. */
    default List<Restriction> restrictions() {
        return List.of();
    }

    /** The same objects as they are now, where that is cheaper than a search and they still make up this cluster. */
    default Optional<ManagedCluster> readAgain() {
        return Optional.empty();
    }

    /** The objects on which Events are recorded. */
    List<HasMetadata> resources();

    /** The distinct maintenance windows with which those objects are annotated. */
    default List<String> windows() {
        return resources().stream()
                .flatMap(resource -> Pods.annotation(resource, Window.ANNOTATION).stream())
                .map(String::strip)
                .distinct()
                .toList();
    }

    /** The hazard codes that those objects accept for every operation.  */
    default List<String> accepted() {
        return resources().stream()
                .flatMap(resource -> Pods.annotation(resource, HazardCode.ANNOTATION).stream())
                .flatMap(codes -> Stream.of(codes.split("[,\\s]+")))
                .filter(code -> !code.isEmpty())
                .distinct()
                .toList();
    }

    /**
     * The operator's own backup, where the cluster's resource or the annotation asks for one. It makes no request.
     *
     * @param choice the value of the annotation dbops.dev/backup
     */
    default Optional<BackupMethod> operatorBackup(@Nullable String choice) {
        return Optional.empty();
    }

    /** What to tell the user of a cluster that has no backup, besides naming a CronJob. */
    default String backupAdvice() {
        return "";
    }

    /** Records each size, and the record of each that has one, in the write that stops the component. */
    void stop(List<String> components, Map<String, StopRecord> records);

    /** Touches only components that are stopped. */
    void start(List<Size> sizes);

    void forgetStop(List<String> components);

    default ManagedComponent component(String name) {
        return components().stream()
                .filter(component -> component.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new PermanentFailure("the component " + name + " no longer exists"));
    }
}
