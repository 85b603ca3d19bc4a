package dev.dbops.expand;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Workload;
import dev.dbops.expand.VolumeActivities.Claim;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step.Skip;
import java.util.ArrayList;
import java.util.List;

/** Checks every claim before the first is changed, since a claim cannot shrink again. */
public final class ExpandPlanner {
    private ExpandPlanner() {}

    public static Plan plan(ExpandRequest request, Component component, List<Claim> all) {
        String volume = volume(request, component, all);
        String size = request.size();
        List<Claim> claims =
                all.stream().filter(claim -> claim.volume().equals(volume)).toList();
        List<String> small = new ArrayList<>();
        for (Claim claim : claims) {
            if (Quantities.compare(size, claim.requested()) < 0) {
                throw new Refusal(
                        claim.name() + " already asks for " + claim.requested() + ", and volumes cannot shrink");
            }
            if (Quantities.compare(claim.capacity(), size) < 0) {
                if (claim.obstacle() != null) {
                    throw new Refusal(claim.name() + " cannot grow: " + claim.obstacle());
                }
                small.add(claim.name());
            }
        }
        ExpandClaims expand = new ExpandClaims(component.name(), volume, small, size);
        Plan plan = Plan.of(small.isEmpty() ? new Skip(expand.label(), "every volume holds that already") : expand);
        return plan.note(futureMembers(component.workload(), size).stream()
                .map(text -> Label.of(text, "future-members", component.name()))
                .toList());
    }

    private static List<String> futureMembers(Workload workload, String size) {
        if (workload.has(Workload.Trait.OPERATED)) {
            return List.of("future members will get " + size + " too");
        }
        return workload.has(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER)
                ? List.of("future members will not get " + size + ": the claim template of " + workload.title()
                        + " cannot be changed, so expand again after scaling out")
                : List.of();
    }

    private static String volume(ExpandRequest request, Component component, List<Claim> claims) {
        List<String> volumes = claims.stream().map(Claim::volume).distinct().toList();
        if (volumes.isEmpty()) {
            throw new Refusal(component.name() + " has no volume claims");
        }
        String volume = request.volume();
        if (volume == null ? volumes.size() > 1 : !volumes.contains(volume)) {
            throw new Refusal("choose a volume of " + component.name() + " with --volume from " + Names.list(volumes));
        }
        return requireNonNullElse(volume, volumes.get(0));
    }
}
