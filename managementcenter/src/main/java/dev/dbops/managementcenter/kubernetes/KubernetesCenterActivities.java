package dev.dbops.managementcenter.kubernetes;

import dev.dbops.attempt.Faults;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.managementcenter.CenterActivities;
import dev.dbops.managementcenter.CenterPhase;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.CenterReport;
import dev.dbops.managementcenter.Inspection;
import dev.dbops.managementcenter.LoginStep;
import dev.dbops.managementcenter.Readiness;
import dev.dbops.managementcenter.SpecRevision;
import dev.dbops.managementcenter.desired.CenterStatefulSet;
import dev.dbops.managementcenter.desired.Login;
import dev.dbops.managementcenter.desired.Owner;
import dev.dbops.managementcenter.desired.Volume;
import dev.dbops.managementcenter.spec.VolumePolicy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.temporal.failure.ApplicationFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

public record KubernetesCenterActivities(KubernetesClient client) implements CenterActivities {

    @Override
    public Inspection inspect(CenterRef center) {
        return CenterResource.read(client, center)
                .map(KubernetesCenterActivities::inspect)
                .orElse(new Inspection.Gone());
    }

    static Inspection inspect(CenterResource resource) {
        if (resource.isDeleting()) {
            return resource.hasFinalizer() ? new Inspection.Deleting(resource.revision("")) : new Inspection.Gone();
        }
        try {
            Snapshot now = Snapshot.of(resource);
            return new Inspection.Accepted(now.revision(), now.validate());
        } catch (Refusal | KubernetesClientException e) {
            if (!Faults.permanent(e)) {
                throw e;
            }
            return new Inspection.Refused(resource.revision(""), Faults.describe(e));
        }
    }

    @Override
    public void applyServiceAndFiles(SpecRevision revision) {
        Snapshot now = snapshotAt(revision);
        now.resource().setFinalizer(true);
        Map<Kind, HasMetadata> desired = now.desiredServiceAndFiles();
        desired.forEach(now.objects()::apply);
        for (Kind optional : List.of(Kind.Ingress, Kind.Route)) {
            if (!desired.containsKey(optional)) {
                now.objects().delete(optional);
            }
        }
    }

    @Override
    public Readiness rollOut(SpecRevision revision, LoginStep login) {
        Snapshot now = snapshotAt(revision);
        CenterStatefulSet workload = now.desiredWorkload();
        if (!workload.login().allows(login)) {
            throw superseded();
        }
        now.objects().apply(Kind.StatefulSet, workload.statefulSet(login));
        return new PodRollout(now).advance();
    }

    @Override
    public String report(CenterReport report) {
        CenterResource resource = resourceAt(report.revision());
        CenterStatus status = statusOf(resource, report);
        if (report.phase() == CenterPhase.Running) {
            resource = resource.markSpecSuccessful();
        }
        resource.writeStatus(status);
        return status.externalAddresses();
    }

    /** Does not parse the spec, so that a ManagementCenter with an invalid spec can still be deleted. */
    @Override
    public List<String> deleteObjects(SpecRevision revision) {
        CenterResource resource = resourceAt(revision);
        // kubectl delete --cascade=orphan adds the "orphan" finalizer, and means that the owned objects must be kept.
        if (resource.metadata().getFinalizers().contains("orphan")) {
            return List.of();
        }
        CenterRef center = resource.ref();
        OwnedObjects objects = new OwnedObjects(resource);
        List<String> left = new ArrayList<>();
        for (Kind kind : Kind.OWNED) {
            if (objects.ours(kind).isPresent()) {
                left.add(kind + " " + center.name());
                objects.delete(kind);
            }
        }
        if (objects.isTakenByAnother(Kind.StatefulSet)) {
            return left;
        }
        Lookup.find(client.pods(), center.namespace(), center.name() + "-0")
                .filter(pod -> pod.getMetadata().getLabels().entrySet().containsAll(Owner.COMMON_LABELS.entrySet()))
                .ifPresent(pod -> left.add("Pod " + pod.getMetadata().getName()));
        if (VolumePolicy.Delete.isAskedFor(resource.metadata().getAnnotations())) {
            PersistentVolumeClaim pvc = Lookup.find(
                            client.persistentVolumeClaims(), center.namespace(), Volume.templateClaimName(center))
                    .orElse(null);
            if (pvc != null && Volume.wasMadeFor(pvc, resource.metadata().getUid())) {
                left.add("PersistentVolumeClaim " + pvc.getMetadata().getName());
                OwnedObjects.deleteUnchanged(client.resource(pvc), pvc);
            }
        }
        return left;
    }

    @Override
    public void removeFinalizer(SpecRevision revision) {
        resourceAt(revision).setFinalizer(false);
    }

    private static CenterStatus statusOf(CenterResource resource, CenterReport report) {
        boolean configured = resource.status().path("configured").asBoolean();
        String addresses = "";
        try {
            OwnedObjects objects = new OwnedObjects(resource);
            configured = objects.ours(Kind.StatefulSet)
                    .map(set -> set.getMetadata().getAnnotations().get(Login.ANNOTATION))
                    .map(login -> Login.isConfigured(login, report.phase() == CenterPhase.Running))
                    .orElse(configured);
            addresses = CenterStatus.addressesOf(objects);
        } catch (KubernetesClientException e) {
            // Write the status even if these reads fail permanently: it may be reporting that same failure, such as a
            // missing RBAC permission.
            if (!Faults.permanent(e)) {
                throw e;
            }
        }
        long generation = report.revision().generation();
        var ready = CenterStatus.readyCondition(report.phase(), report.message(), generation, resource.status());
        return new CenterStatus(report.phase(), report.message(), configured, addresses, generation, List.of(ready));
    }

    private CenterResource resourceAt(SpecRevision revision) {
        return CenterResource.read(client, revision.center())
                .filter(resource -> resource.revision(revision.secrets()).equals(revision))
                .orElseThrow(KubernetesCenterActivities::superseded);
    }

    private Snapshot snapshotAt(SpecRevision revision) {
        Snapshot now = Snapshot.of(resourceAt(revision));
        if (!now.revision().equals(revision)) {
            throw superseded();
        }
        return now;
    }

    private static ApplicationFailure superseded() {
        return ApplicationFailure.newNonRetryableFailure(
                "the ManagementCenter or one of its Secrets has changed since it was validated",
                SpecRevision.SUPERSEDED);
    }
}
