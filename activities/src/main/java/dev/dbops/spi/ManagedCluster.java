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

/** A cluster as one activity found it on its {@link Platform}. */
public interface ManagedCluster {
    String platform();

    List<ManagedComponent> components();

    /** Whether the cluster is running, stopped or in transition. */
    Availability availability();

    /** The operations that the platform never allows on this cluster: a database's first, then its helpers'. */
    default List<Restriction> restrictions() {
        return List.of();
    }

    /** Rereads the same objects. Empty if a new search is as cheap, or if they no longer form this cluster. */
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

    /** The hazard codes that those objects' annotations accept for every operation. */
    default List<String> accepted() {
        return resources().stream()
                .flatMap(resource -> Pods.annotation(resource, HazardCode.ANNOTATION).stream())
                .flatMap(codes -> Stream.of(codes.split("[,\\s]+")))
                .filter(code -> !code.isEmpty())
                .distinct()
                .toList();
    }

    /**
     * The operator's own backup method, if the cluster's resource or the annotation selects it. Makes no API request.
     *
     * @param choice the value of the annotation dbops.dev/backup
     */
    default Optional<BackupMethod> operatorBackup(@Nullable String choice) {
        return Optional.empty();
    }

    /** Extra advice for a cluster that has no backup method, besides naming a CronJob. */
    default String backupAdvice() {
        return "";
    }

    /** Stops the components. The write that stops each also saves its size, and its record if it has one. */
    void stop(List<String> components, Map<String, StopRecord> records);

    /** Starts the components that are stopped, at these sizes, and leaves the others alone. */
    void start(List<Size> sizes);

    /** Removes what {@link #stop} saved. */
    void forgetStop(List<String> components);

    default ManagedComponent component(String name) {
        return components().stream()
                .filter(component -> component.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new PermanentFailure("the component " + name + " no longer exists"));
    }
}
