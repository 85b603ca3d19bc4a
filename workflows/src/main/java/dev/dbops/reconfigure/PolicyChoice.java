package dev.dbops.reconfigure;

import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.reconfigure.Assessment.Change;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The chosen way to apply changed settings (such as a reload or a rolling restart), and the reason for the choice. */
record PolicyChoice(Policy policy, String reason) {
    static PolicyChoice of(Assessment assessment, @Nullable Policy asked) {
        PolicyChoice choice = byDefault(assessment.outstanding());
        if (asked != null && asked != choice.policy) {
            choice = new PolicyChoice(
                    asked, "asked for with --policy, in place of " + choice.policy + " (" + choice.reason + ")");
        }
        choice.requireWorkable(assessment);
        return choice;
    }

    /** Replaces a parallel restart with a rolling one if an evicted pod's replacement could start while the old pod still uses the same volume. */
    PolicyChoice on(Workload workload) {
        String why = "in place of parallel, since the pod of " + workload.title()
                + " must stop before its replacement starts";
        return policy == Policy.PARALLEL && workload.has(Workload.Trait.EXCLUSIVE_VOLUME)
                ? new PolicyChoice(Policy.ROLLING, why)
                : this;
    }

    private static PolicyChoice byDefault(List<Change> changes) {
        Optional<Change> hardest = changes.stream()
                .filter(change -> !change.effect().live())
                .min(Comparator.comparing(change -> change.effect() != Effect.RESTART_PRIMARY_FIRST));
        if (hardest.isPresent()) {
            return new PolicyChoice(Policy.ROLLING, explain(hardest.get()));
        }
        boolean watched = changes.stream().allMatch(change -> change.effect() == Effect.WATCHED);
        return new PolicyChoice(
                watched ? Policy.AUTO : Policy.RELOAD,
                changes.size() == 1 || watched ? explain(changes.get(0)) : "every key is dynamic");
    }

    /** Refuses a policy (reload, rolling, parallel or auto) that is certain to fail or to lose data with these settings. */
    private void requireWorkable(Assessment assessment) {
        for (Change change : assessment.outstanding()) {
            Effect effect = change.effect();
            boolean needsRestart = effect == Effect.NOT_REFRESHED || (assessment.readsBack() && !effect.live());
            if (!policy.restarts() && needsRestart) {
                throw new Refusal("--policy " + policy + " cannot work: " + explain(change)
                        + "; use --policy rolling or --policy parallel");
            }
            if (policy != Policy.RELOAD && effect == Effect.RELOAD_ONLY) {
                throw new Refusal(
                        explain(change) + "; change that setting in a separate operation, with --policy reload");
            }
            if (policy == Policy.PARALLEL && effect == Effect.RESTART_PRIMARY_FIRST) {
                throw new Refusal("--policy parallel cannot work: " + explain(change) + "; use --policy rolling");
            }
        }
        if (policy == Policy.RELOAD && !assessment.canReload() && !assessment.operated()) {
            throw new Refusal(
                    "--policy reload cannot be used: dbops has no reload command that makes this program reload the file."
                            + " Use --policy rolling, or --policy auto if the program watches its file");
        }
    }

    private static String explain(Change change) {
        return change.key() + " " + change.effect().reason;
    }

    @Override
    public String toString() {
        return "policy " + policy + ": " + reason;
    }
}
