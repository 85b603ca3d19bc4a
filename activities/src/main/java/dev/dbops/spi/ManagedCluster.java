package dev.dbops.spi;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster.Restriction;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.StopRecord;
import dev.dbops.component.ComponentState;
import dev.dbops.copy.Copy;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.ApprovalPoint;
import dev.dbops.hold.Window;
import dev.dbops.isolation.CopyManifests;
import dev.dbops.isolation.Namespace;
import dev.dbops.isolation.SourceAddresses;
import dev.dbops.kubernetes.Pods;
import dev.dbops.steps.WorkloadActivities.Size;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database cluster's Kubernetes objects, as read during one Temporal activity. */
public interface ManagedCluster {
    String platform();

    List<ManagedComponent> components();

    Availability availability();

    /** Returns the operations that are never allowed on this cluster. The database's restrictions come before those of, say, its pooler. */
    default List<Restriction> restrictions() {
        return List.of();
    }

    /** Rereads the cluster's objects, as a shortcut for {@link Platform#find}. Returns empty if the caller should do that full lookup instead. */
    default Optional<ManagedCluster> readAgain() {
        return Optional.empty();
    }

    /** Returns the objects on which dbops records Kubernetes Events for this cluster. */
    List<HasMetadata> resources();

    /** Returns the maintenance windows in the annotations of the cluster's objects, without duplicates. */
    default List<String> windows() {
        return annotations(Window.ANNOTATION);
    }

    /** Returns the points at which the cluster's objects demand an approval, without duplicates. */
    default List<String> approvalPoints() {
        return annotations(ApprovalPoint.ANNOTATION);
    }

    private List<String> annotations(String key) {
        return resources().stream()
                .flatMap(resource -> Pods.annotation(resource, key).stream())
                .map(String::strip)
                .distinct()
                .toList();
    }

    /** Returns the codes of the risks, such as data-loss, that the user has accepted in the cluster's dbops.dev/accept annotation. */
    default List<String> accepted() {
        return resources().stream()
                .flatMap(resource -> Pods.annotation(resource, HazardCode.ANNOTATION).stream())
                .flatMap(codes -> Stream.of(codes.split("[,\\s]+")))
                .filter(code -> !code.isEmpty())
                .distinct()
                .toList();
    }

    /**
     * Returns the operator's own backup method, if the cluster's custom resource or {@code choice} selects it. Makes no API request.
     *
     * @param choice the value of the annotation dbops.dev/backup
     */
    default Optional<BackupMethod> operatorBackup(@Nullable String choice) {
        return Optional.empty();
    }

    /** Returns operator-specific advice to append to the error that says that the cluster has no backup method. */
    default String backupAdvice() {
        return "";
    }

    /** Returns the manifests of an isolated copy of this cluster, or throws a Refusal. {@code database} is the component to copy. */
    default CopyManifests copy(
            Copy copy,
            ManagedComponent database,
            ComponentState state,
            Namespace namespace,
            SourceAddresses addresses) {
        throw new Refusal(
                "dbops does not copy or restore a cluster of " + platform() + "; use that operator's own restore");
    }

    /** Returns the operator's means to recover its backups into a new cluster, or empty if a Job has to load them. */
    default Optional<OperatorRecovery> recovery() {
        return Optional.empty();
    }

    /** Stops the components. Each one's replica count and {@link StopRecord}, if any, are saved in the same API write that stops it. */
    void stop(List<String> components, Map<String, StopRecord> records);

    /** Starts each stopped component with the given replica count. Components that are already running are left alone. */
    void start(List<Size> sizes);

    /** Removes the replica counts and stop records that {@link #stop} saved on the Kubernetes objects. */
    void forgetStop(List<String> components);

    default ManagedComponent component(String name) {
        return components().stream()
                .filter(component -> component.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new PermanentFailure("the component " + name + " no longer exists"));
    }
}
