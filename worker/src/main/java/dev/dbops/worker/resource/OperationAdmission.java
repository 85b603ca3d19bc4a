package dev.dbops.worker.resource;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.User;
import dev.dbops.operation.Rights;
import dev.dbops.resource.OperationSpec;
import dev.dbops.temporal.Payloads;
import dev.dbops.worker.access.Decisions;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The admission webhook's rules for an Operation. They check the user's RBAC permissions, and stamp the user's name on the object.
 *
 * <p>The API server does not authenticate itself to a webhook, so any pod can call this one under any name. Nothing may therefore happen
 * because of a call: the controller acts only on stored objects, which the API server has passed through here with the real name.
 *
 * @param deletions records who asks for a deletion, which cannot be stamped. A forged call can add a name, but never remove the real one.
 */
public record OperationAdmission(String taskQueue, List<String> namespaces, Decisions decisions, Deletions deletions) {
    /** The controllers that delete a namespace's objects, and the dependents of a deleted owner. They have no rights on databases. */
    private static final Set<String> CLEANERS = Set.of(
            "system:kube-controller-manager",
            "system:serviceaccount:kube-system:namespace-controller",
            "system:serviceaccount:kube-system:generic-garbage-collector");

    private static final int LONGEST_ID = 200;

    /** Where the names of those who delete an Operation are kept. */
    public interface Deletions {
        void note(String namespace, String name, String user);
    }

    /** Returns the object to store, or throws a Refusal. The worker's own requests do not come here. */
    public ObjectNode review(AdmissionRequest request) {
        if (!namespaces.isEmpty() && !namespaces.contains(request.namespace())) {
            throw new Refusal("this dbops does not serve the namespace " + request.namespace());
        } else if (!request.subResource().isEmpty()) {
            throw new Refusal("only dbops writes an Operation's status");
        }
        OperationResource operation = new OperationResource(request.object().deepCopy());
        OperationResource old = new OperationResource(request.oldObject());
        switch (request.operation()) {
            case "CREATE" -> create(request.user(), operation, request.namespace());
            case "UPDATE" -> update(request.user(), operation, old);
            default -> delete(request, old);
        }
        return operation.json();
    }

    private void create(User user, OperationResource operation, String namespace) {
        operation.json().withObjectProperty("metadata").put("namespace", namespace);
        if (!operation.requester().isMissingNode()) {
            throw new Refusal(
                    "spec.requester is set by dbops, to the authenticated user; remove it. If you did not set it, two dbops installations serve this namespace");
        }
        for (String annotation : List.of(OperationResource.APPROVE, OperationResource.CANCEL)) {
            if (operation.annotation(annotation).isPresent()) {
                throw new Refusal("a new Operation cannot have the annotation " + annotation + "; remove it");
            }
        }
        OperationSpec spec = operation.spec();
        spec.request().validate();
        requireUsableId(operation, spec);
        refuseCopyOfCommand(operation, spec.commandLine());
        decisions.authorizer().require(user, Rights.toRun(spec.request(), false));
        if (!operation.owners().isEmpty()) {
            requireRightToCancel(user, operation);
        }
        Attestation requester = decisions.signer().sign(user, OperationSpec.REQUESTER, operation.digest());
        operation
                .json()
                .withObjectProperty("spec")
                .set(OperationSpec.REQUESTER, Payloads.json().valueToTree(requester));
        keepFinalizer(operation);
    }

    /** No Lease records what the command creates, so a restored copy would run again once Temporal had forgotten it. Marks the original. */
    private static void refuseCopyOfCommand(
            OperationResource operation, OperationSpec.@Nullable CommandLine commandLine) {
        if (commandLine == null) {
            return;
        } else if (commandLine.admitted() != null) {
            throw new Refusal("this is a copy of " + commandLine.id()
                    + ", which the dbops command has already submitted; to run it again, remove spec.commandLine");
        }
        operation.json().withObject("/spec/commandLine").put("admitted", true);
    }

    private void requireUsableId(OperationResource operation, OperationSpec spec) {
        String id = operation.id();
        if (id.length() > LONGEST_ID) {
            throw new Refusal(
                    "an Operation's namespace and name may have at most " + LONGEST_ID + " characters together");
        } else if (!id.matches("[A-Za-z0-9][-A-Za-z0-9_.:/+@=]*")
                || (id.contains("/") && !id.startsWith(operation.namespace() + "/"))) {
            // Otherwise a user could take the ids of another namespace's Operations.
            throw new Refusal(
                    "'" + id + "' is not a valid id; one with a slash must begin with " + operation.namespace() + "/");
        } else if (spec.commandLine() != null
                && !taskQueue.equals(spec.commandLine().taskQueue())) {
            throw new Refusal("another dbops installation serves the namespace " + operation.namespace()
                    + "; add --task-queue " + taskQueue);
        }
    }

    private void update(User user, OperationResource operation, OperationResource old) {
        // 'kubectl replace' leaves out what dbops added. The CRD's own rule refuses every other change to the spec.
        if (operation.requester().isMissingNode()) {
            operation.json().withObjectProperty("spec").set(OperationSpec.REQUESTER, old.requester());
        }
        if (!old.ended() && !old.deleted()) {
            keepFinalizer(operation);
            reviewOwners(user, operation, old);
        }
        stamp(
                operation,
                old,
                OperationResource.APPROVE,
                () -> decisions.approval(
                        user,
                        old.status().orElseThrow(() -> new Refusal(old.id() + " is not waiting for approval yet"))));
        stamp(operation, old, OperationResource.CANCEL, () -> {
            if (old.ended()) {
                throw new Refusal(old.id() + " has already ended: "
                        + old.status().orElseThrow().phase());
            }
            return decisions.cancellation(user, old.id(), List.of(old.permissionTo(Rights.CANCEL)));
        });
    }

    /** The garbage collector deletes an Operation whose owners are all gone, so a change of owners can cancel it under the collector's name. */
    private void reviewOwners(User user, OperationResource operation, OperationResource old) {
        if (!old.owners().containsAll(operation.owners())) {
            throw new Refusal(
                    "an unfinished Operation cannot be given a new owner, because the owner's deletion would cancel it; set metadata.ownerReferences when you create it");
        } else if (!operation.owners().isEmpty() && !operation.owners().equals(old.owners())) {
            requireRightToCancel(user, old);
        }
    }

    private void requireRightToCancel(User user, OperationResource operation) {
        if (!CLEANERS.contains(user.name())) {
            decisions.authorizer().require(user, List.of(operation.permissionTo(Rights.CANCEL)));
        }
    }

    /** Replaces any new value of the annotation with the signed name of the user who wrote it. */
    private static void stamp(
            OperationResource operation, OperationResource old, String key, Supplier<Attestation> decision) {
        if (operation.annotation(key).isPresent() && !operation.annotation(key).equals(old.annotation(key))) {
            operation
                    .json()
                    .withObject("/metadata/annotations")
                    .put(key, Payloads.json().valueToTree(decision.get()).toString());
        }
    }

    private void delete(AdmissionRequest request, OperationResource old) {
        User user = request.user();
        if (old.ended() || old.deleted()) {
            return;
        }
        requireRightToCancel(user, old);
        if (!request.dryRun() && !old.deletedBy().contains(user.name())) {
            deletions.note(request.namespace(), old.name(), user.name());
        }
    }

    private static void keepFinalizer(OperationResource operation) {
        if (!operation.finalizers().contains(OperationResource.FINALIZER)) {
            operation
                    .json()
                    .withObjectProperty("metadata")
                    .withArrayProperty("finalizers")
                    .add(OperationResource.FINALIZER);
        }
    }
}
