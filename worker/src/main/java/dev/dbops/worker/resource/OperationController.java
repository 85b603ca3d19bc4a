package dev.dbops.worker.resource;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.dbops.attempt.Faults;
import dev.dbops.hold.Hold;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.User;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.platform.Managers;
import dev.dbops.watch.Informers;
import dev.dbops.worker.access.Runs;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Connects Operation resources to their workflows: it starts each one, passes on approvals and cancellations, copies the status back, and
 * deletes old resources. It decides nothing about the operation. Everything here may be repeated, so every worker runs it, with no leader.
 */
public final class OperationController implements AutoCloseable {
    private static final Duration RETRY_AFTER = Duration.ofSeconds(2);

    private final OperationResources resources;
    private final OperationStarter starter;
    private final Duration keep;
    private final Informers informers = new Informers();
    private final Set<String> following = ConcurrentHashMap.newKeySet();
    private final ExecutorService followers = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("operation-status")
            .setDaemon(true)
            .build());

    /** {@code keep} is how long a finished Operation stays. */
    public OperationController(OperationResources resources, OperationStarter starter, Duration keep) {
        this.resources = resources;
        this.starter = starter;
        this.keep = keep;
    }

    /** Starts watching these namespaces, or all of them if the list is empty. */
    public void watch(List<String> namespaces) {
        if (namespaces.isEmpty()) {
            informers.watch(resources.all().inAnyNamespace(), "Operations", this::consider, gone -> {});
        }
        namespaces.forEach(each -> informers.watch(
                resources.all().inNamespace(each), "Operations in " + each, this::consider, gone -> {}));
    }

    private void consider(GenericKubernetesResource object) {
        OperationResource operation = resources.wrap(object);
        if (!operation.ended() && following.add(operation.uid())) {
            followers.execute(() -> follow(operation));
        }
        informers.attempt("act on the Operation " + operation.namespace() + "/" + operation.name(), () -> {
            try {
                if (operation.ended()) {
                    cleanUp(operation, object);
                } else {
                    // Only an Operation with a status owns its id, so nothing reaches another request's run.
                    operation.status().ifPresent(status -> {
                        deliverDecisions(operation, status);
                        // Left in place, such a value would make writing it again a change that the webhook cannot see.
                        operation.withoutUnstamped().ifPresent(resources::update);
                    });
                }
            } catch (KubernetesClientException changedMeanwhile) {
                Faults.rethrowUnless(changedMeanwhile, 404, 409);
            } catch (StatusRuntimeException failure) {
                if (!Runs.isGone(failure)) {
                    throw failure;
                }
            }
        });
    }

    private void follow(OperationResource operation) {
        String action = "follow " + operation.id();
        while (!followers.isShutdown()) {
            try {
                new StatusFollower(resources, starter, operation).follow();
                break;
            } catch (RuntimeException failure) {
                informers.warn(action, failure);
                LockSupport.parkNanos(RETRY_AFTER.toNanos());
            }
        }
        informers.clearWarning(action);
        following.remove(operation.uid());
    }

    private void deliverDecisions(OperationResource operation, OperationStatus status) {
        String id = operation.id();
        Optional<Attestation> canceller =
                operation.annotation(OperationResource.CANCEL).flatMap(OperationResource::attestation);
        Hold hold = status.hold();
        if (status.phase() == Phase.CANCELLING) {
            return;
        } else if (canceller.isPresent() || operation.deleted()) {
            starter.runs().cancel(id, canceller.or(() -> deleter(operation)).orElse(null));
        } else if (hold != null) {
            operation
                    .annotation(OperationResource.APPROVE)
                    .flatMap(OperationResource::attestation)
                    .filter(approval -> approval.subject().equals(Attestation.approvalOf(id, hold.since())))
                    .ifPresent(approval -> starter.runs().approve(id, approval));
        }
    }

    /** Several names mean that several users asked to delete it, and that dbops cannot tell whose request went through. */
    private Optional<Attestation> deleter(OperationResource operation) {
        String names = String.join(" or ", operation.deletedBy());
        return names.isEmpty() || operation.deletedBy().size() >= OperationResource.MOST_DELETERS
                ? Optional.empty()
                : Optional.of(starter.signatures()
                        .signer()
                        .sign(User.named(names), Attestation.cancellationOf(operation.id())));
    }

    private void cleanUp(OperationResource operation, GenericKubernetesResource object) {
        if (operation.finalizers().contains(OperationResource.FINALIZER)) {
            resources.removeFinalizer(operation);
        } else if (expired(operation, object, Instant.now().minus(keep))) {
            resources
                    .all()
                    .inNamespace(operation.namespace())
                    .resource(object)
                    .lockResourceVersion(object.getMetadata().getResourceVersion())
                    .delete();
        }
    }

    /** Returns whether a finished Operation should be deleted. One that a deploy tool or an owner would only create again stays. */
    static boolean expired(OperationResource operation, HasMetadata object, Instant before) {
        return !operation.deleted()
                && Instant.parse(operation.json().at("/status/finishedAt").asText())
                        .isBefore(before)
                && Managers.deployer(object).isEmpty()
                && object.getMetadata().getOwnerReferences().isEmpty();
    }

    @Override
    public void close() {
        informers.close();
        followers.shutdownNow();
    }
}
