package dev.dbops.reconfigure;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PlannedPause;
import dev.dbops.clients.PoolerForecast;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.MemberActivities;
import dev.dbops.steps.Replacements;
import dev.dbops.steps.Replacements.ReleaseRollout;
import dev.dbops.steps.Replacements.RollOut;
import dev.dbops.steps.RestartMembers;
import dev.dbops.steps.WorkloadActivities;
import java.util.List;

/** The steps that apply stored settings to members, and verify them. */
final class SettingsSteps {
    private SettingsSteps() {}

    /** Gets the updated configuration files into the running pods without waiting for the kubelet's periodic sync. */
    record Deliver(String component, SettingsVersion version) implements Step.Passive {
        @Override
        public Label label() {
            String which = version == SettingsVersion.NEW ? "new" : "restored";
            return Label.of(
                    "deliver the " + which + " settings to " + component, "deliver-settings", component, version);
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(SettingsActivities.class).deliverSettings(context.scope(component), version);
            return Outcome.done("the running members have the files");
        }
    }

    /** Makes one member reload its settings, without a restart. */
    record Reload(String component, SettingsVersion version, String member) implements Step {
        @Override
        public Label label() {
            return Label.of("reload " + member, "reload", member);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.members(cluster.component(component), List.of(member));
        }

        @Override
        public Outcome run(StepContext context) {
            return Outcome.done(context.activities(SettingsActivities.class)
                    .reloadMember(context.scope(component), version, member));
        }
    }

    /** Restarts members, and fails the operation if a new pod does not have the settings. */
    record RestartAndConfirm(RestartMembers restart, SettingsVersion version) implements RestartMembers.Wrapper {
        @Override
        public Outcome run(StepContext context) {
            if (SAFE_BY_DEFAULT.applies() && version == SettingsVersion.NEW) {
                context.activities(SettingsActivities.class).requireStored(context.scope(restart.component()));
            }
            restart.run(context);
            return Outcome.done(context.activities(SettingsActivities.class)
                    .confirmMembers(context.scope(restart.component()), version, restart.names()));
        }
    }

    /** Restarts the primary without a switchover, for a setting that the primary must have before any replica. */
    record RestartPrimaryInPlace(String component, SettingsVersion version, String member) implements Step {
        @Override
        public Label label() {
            return Label.of("restart the database in " + member, "restart-in-place", member);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.primaryOf(component).with(new Disturbance.RestartInPlace(component, member));
        }

        @Override
        public Outcome run(StepContext context) {
            SettingsActivities settings = context.activities(SettingsActivities.class);
            PlannedPause pause = PoolerForecast.promiseFor(component);
            context.uninterrupted(() -> PauseResult.report(
                    settings.restartPrimaryInPlace(context.scope(component), version, member, pause), context));
            return Outcome.done("the primary has restarted with the changed settings");
        }
    }

    /** Evicts all of a Deployment's pods at once. Their replacements get new names, so a later step waits for them. */
    record EvictAll(String component, List<PodId> pods) implements Step {
        @Override
        public Label label() {
            return Label.of("restart all members of " + component, "restart-all", component);
        }

        @Override
        public Impact impact(Cluster cluster) {
            List<String> names = pods.stream().map(PodId::name).toList();
            return Impact.primaryOf(component).with(new Disturbance.Replacement(component, names));
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(MemberActivities.class).evict(context.scope(component), pods, true);
            return Outcome.done("evicted");
        }
    }

    /** Has the controller replace the pods. Unlike {@link RollOut} it has no undo, as {@link Rollback} must restore the old configuration files first. */
    record StartRollout(String component) implements Step {
        @Override
        public Label label() {
            return Label.of("roll out " + component, "roll-out", component);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.primaryOf(component).with(new Disturbance.ControllerRollout(component));
        }

        @Override
        public Outcome run(StepContext context) {
            return RollOut.mark(context, component);
        }
    }

    /** The final step of a reconfigure, which checks that every member has the new settings and reports how that was verified. */
    record Confirm(String component, boolean readsBack) implements Step.Passive {
        @Override
        public Label label() {
            String action = readsBack ? "read the settings back from" : "check the settings in";
            return Label.of(action + " every member of " + component, "confirm-settings", component, readsBack);
        }

        @Override
        public Outcome run(StepContext context) {
            context.expectServing(component);
            return Outcome.done(context.activities(SettingsActivities.class).confirmSettings(context.scope(component)));
        }
    }

    /**
     * Pauses the operator's rollout, because the operator would restart members without waiting for a switchover to finish. The
     * pause is recorded as an upgrade to the current version, so if this operation is terminated, the next operation repairs it
     * like any unfinished upgrade.
     */
    record HoldOperator(String component, TemplateValue version) implements Step {

        @Override
        public Label label() {
            return Label.of("keep the operator from restarting " + component, "hold-operator", component);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.primaryOf(component);
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(WorkloadActivities.class)
                    .changeTemplate(context.scope(component), version, version, version);
            return Outcome.done("");
        }

        @Override
        public void undo(StepContext context) {
            Component now = context.observe().component(component);
            if (!now.anyMember(Member::outdated)) {
                context.runSteps(Plan.of(new ReleaseRollout(component)));
            } else if (now.workload().heldRollout() != null) {
                context.reportLeftover(
                        "the rollouts of " + now.title()
                                + " stay paused, because some pods are outdated and the operator would restart them without a switchover; the next dbops operation updates its members, the primary last");
            }
        }
    }

    /** Waits for the operator to apply the settings. If the operator needs restarts while its rollout is paused, dbops restarts the members itself. */
    record AwaitOperator(String component, SettingsVersion version) implements Step {
        /** Limits the rounds of restarts. More than one is allowed, because an operator may request a restart for each changed file. */
        private static final int MAX_ROUNDS = 5;

        @Override
        public Label label() {
            return Label.of("wait for the operator to apply the settings to " + component, "await-operator", component);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.NONE.with(new Disturbance.ControllerRollout(component));
        }

        @Override
        public Outcome run(StepContext context) {
            for (int round = 0; round < MAX_ROUNDS; round++) {
                context.activities(SettingsActivities.class)
                        .awaitOperator(context.scopeUntilDeadline(component), version);
                Component now = SAFE_BY_DEFAULT.applies() ? context.observe().component(component) : null;
                if (now == null || now.workload().heldRollout() == null || !now.anyMember(Member::outdated)) {
                    return Outcome.done("the operator reports the settings applied");
                }
                context.runSteps(Replacements.of(now, Member::outdated, false));
            }
            throw new PermanentFailure("the operator keeps asking for the members of " + component
                    + " to be restarted; check the operator's logs");
        }
    }
}
