package dev.dbops.managementcenter.kubernetes;

import dev.dbops.failure.Refusal;
import dev.dbops.managementcenter.LoginStep;
import dev.dbops.managementcenter.desired.CenterStatefulSet;
import dev.dbops.managementcenter.desired.Volume;
import dev.dbops.managementcenter.spec.ManagementCenterSpec;
import dev.dbops.managementcenter.spec.Persistence;
import dev.dbops.managementcenter.spec.SpecRules;
import dev.dbops.managementcenter.spec.VolumePolicy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The checks that need the API server. All run before the first write, so that an invalid change is never partly applied. */
final class Admission {
    private Admission() {}

    /** Returns the next login step. Throws {@link Refusal} if the resource is invalid. */
    static LoginStep check(Snapshot now) {
        List<String> problems = new ArrayList<>(now.inputs().problems());
        if (now.owner().spec().externalConnectivity().route() != null && !Kind.Route.isServed(now.client())) {
            problems.add(
                    "spec.externalConnectivity.route: this cluster does not serve route.openshift.io (use ingress)");
        }
        problems.addAll(volumeProblems(now));
        SpecRules.refuseIfAny(problems);

        Map<Kind, HasMetadata> desired = now.desiredServiceAndFiles();
        CenterStatefulSet workload = now.desiredWorkload();
        desired.put(Kind.StatefulSet, workload.statefulSet(workload.login().due()));
        SpecRules.refuseIfAny(desired.keySet().stream()
                .flatMap(kind -> now.objects().clash(kind).stream())
                .toList());
        desired.forEach(now.objects()::dryRun);
        return workload.login().due();
    }

    private static List<String> volumeProblems(Snapshot now) {
        Persistence wanted = now.owner().spec().persistence();
        Optional<Persistence> before = now.statefulSet()
                .map(Volume::persistenceOf)
                .or(() -> now.resource().lastSuccessfulSpec().map(ManagementCenterSpec::persistence));
        if (before.isPresent()) {
            return wanted.changesFrom(before.get());
        }
        boolean retains =
                VolumePolicy.Retain.isAskedFor(now.resource().metadata().getAnnotations());
        if (!wanted.makesClaim() || retains) {
            return List.of();
        }
        return now.claim().stream()
                .filter(claim -> !Volume.wasMadeFor(claim, now.owner().uid()))
                .map(claim -> ("spec.persistence: the PVC '%s' was left by an earlier resource and holds its logins"
                                + " (delete it, or annotate this resource %s=Retain to use it)")
                        .formatted(claim.getMetadata().getName(), VolumePolicy.ANNOTATION))
                .toList();
    }
}
