package dev.dbops.managementcenter.kubernetes;

import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.managementcenter.LoginStep;
import dev.dbops.managementcenter.SpecRevision;
import dev.dbops.managementcenter.desired.AdminPassword;
import dev.dbops.managementcenter.desired.CenterStatefulSet;
import dev.dbops.managementcenter.desired.ConfigFiles;
import dev.dbops.managementcenter.desired.Inputs;
import dev.dbops.managementcenter.desired.Login;
import dev.dbops.managementcenter.desired.Network;
import dev.dbops.managementcenter.desired.Owner;
import dev.dbops.managementcenter.desired.Volume;
import dev.dbops.managementcenter.spec.ExternalConnectivity;
import dev.dbops.managementcenter.spec.LocalAdmin;
import dev.dbops.managementcenter.spec.ManagementCenterSpec;
import dev.dbops.managementcenter.spec.Persistence;
import dev.dbops.managementcenter.spec.SpecRules;
import dev.dbops.managementcenter.spec.VolumePolicy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A ManagementCenter with a valid spec, together with the Secrets that it refers to and its live and desired objects. */
record Snapshot(CenterResource resource, Owner owner, Inputs inputs, OwnedObjects objects) {

    /** Reads the Secrets that the ManagementCenter refers to. Throws {@link Refusal} if its spec is invalid. */
    static Snapshot of(CenterResource resource) {
        ManagementCenterSpec spec = resource.spec();
        SpecRules.refuseIfAny(
                SpecRules.problems(resource.ref().name(), resource.metadata().getAnnotations(), spec));
        Map<String, Secret> secrets = new HashMap<>();
        for (String name : spec.inputSecrets()) {
            Lookup.find(resource.client().secrets(), resource.ref().namespace(), name)
                    .ifPresent(secret -> secrets.put(name, secret));
        }
        Owner owner = new Owner(resource.ref(), resource.metadata().getUid(), spec);
        return new Snapshot(resource, owner, new Inputs(spec, secrets), new OwnedObjects(resource));
    }

    SpecRevision revision() {
        return resource.revision(inputs.digest());
    }

    /** Returns the desired Service and Secret, and the Ingress and Route if the spec asks for them. */
    Map<Kind, HasMetadata> desiredServiceAndFiles() {
        Map<Kind, HasMetadata> desired = new EnumMap<>(Kind.class);
        ExternalConnectivity connectivity = owner.spec().externalConnectivity();
        desired.put(Kind.Service, Network.service(owner));
        if (connectivity.ingress() != null) {
            desired.put(Kind.Ingress, Network.ingress(owner, connectivity.ingress()));
        }
        if (connectivity.route() != null) {
            desired.put(Kind.Route, Network.route(owner, connectivity.route()));
        }
        Map<String, String> present =
                objects.ours(Kind.Secret, Secret.class).map(Secret::getData).orElse(Map.of());
        desired.put(Kind.Secret, ConfigFiles.secret(owner, inputs, admin(), present));
        return desired;
    }

    CenterStatefulSet desiredWorkload() {
        boolean hadLdap = resource.status().path("configured").asBoolean()
                || resource.lastSuccessfulSpec()
                        .flatMap(ManagementCenterSpec::ldap)
                        .isPresent();
        Optional<String> recorded =
                statefulSet().map(live -> live.getMetadata().getAnnotations().get(Login.ANNOTATION));
        String claimUid = claim().map(claim -> claim.getMetadata().getUid()).orElse("");
        boolean openShift = client().getApiGroup("security.openshift.io") != null;
        return new CenterStatefulSet(
                owner, inputs, Login.of(owner, inputs, claimUid, recorded, hadLdap), admin(), statefulSet(), openShift);
    }

    private Optional<AdminPassword> admin() {
        return LocalAdmin.isWanted(owner.spec(), resource.metadata().getAnnotations())
                ? Optional.of(new AdminPassword(objects.ours(Kind.Secret, Secret.class)))
                : Optional.empty();
    }

    Optional<StatefulSet> statefulSet() {
        return objects.ours(Kind.StatefulSet, StatefulSet.class);
    }

    Optional<PersistentVolumeClaim> claim() {
        return Volume.claimName(owner)
                .flatMap(name -> Lookup.find(
                        client().persistentVolumeClaims(), owner.ref().namespace(), name));
    }

    KubernetesClient client() {
        return resource.client();
    }

    /**
     * Runs the checks that need the API server, before the first write, so that an invalid change is never partly applied.
     * Returns whether the next pod must set up or remove LDAP. Throws {@link Refusal} if the ManagementCenter is invalid.
     */
    LoginStep validate() {
        List<String> problems = new ArrayList<>(inputs.problems());
        if (owner.spec().externalConnectivity().route() != null && !Kind.Route.isServed(client())) {
            problems.add(
                    "spec.externalConnectivity.route: this cluster does not serve route.openshift.io (Routes need OpenShift; use spec.externalConnectivity.ingress instead)");
        }
        problems.addAll(volumeProblems());
        SpecRules.refuseIfAny(problems);

        Map<Kind, HasMetadata> desired = desiredServiceAndFiles();
        CenterStatefulSet workload = desiredWorkload();
        desired.put(Kind.StatefulSet, workload.statefulSet(workload.login().due()));
        SpecRules.refuseIfAny(desired.keySet().stream()
                .flatMap(kind -> objects.clash(kind).stream())
                .toList());
        desired.forEach(objects::dryRun);
        return workload.login().due();
    }

    private List<String> volumeProblems() {
        Persistence wanted = owner.spec().persistence();
        Optional<Persistence> before = statefulSet()
                .map(Volume::persistenceOf)
                .or(() -> resource.lastSuccessfulSpec().map(ManagementCenterSpec::persistence));
        if (before.isPresent()) {
            return wanted.changesFrom(before.get());
        }
        boolean retains = VolumePolicy.Retain.isAskedFor(resource.metadata().getAnnotations());
        if (!wanted.makesClaim() || retains) {
            return List.of();
        }
        return claim().stream()
                .filter(claim -> !Volume.wasMadeFor(claim, owner.uid()))
                .map(claim ->
                        ("spec.persistence: the PVC '%s' was left by an earlier resource and still holds its user accounts"
                                        + " (delete the PVC, or annotate this ManagementCenter with %s=Retain to reuse it)")
                                .formatted(claim.getMetadata().getName(), VolumePolicy.ANNOTATION))
                .toList();
    }
}
