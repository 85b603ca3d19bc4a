package dev.dbops.settings;

import static dev.dbops.configuration.AccessFailure.Kind.LOGIN;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.configuration.PodExec;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.LiveComponent;
import dev.dbops.settings.SettingsChange.Baseline;
import dev.dbops.settings.SettingsWait.GracePeriod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a failed settings change should be rolled back, and restores access to members on which the change broke logins. */
final class SettingsRollback {
    private final LiveComponent live;
    private final SettingsChange saved;
    private final GracePeriod loginGrace = new GracePeriod(Duration.ofSeconds(20), 5);

    SettingsRollback(LiveComponent live, SettingsChange saved) {
        this.live = live;
        this.saved = saved;
    }

    /** Returns a reason to keep the new settings, such as "the database would not start with the previous settings", or null to roll them back. */
    @Nullable
    String reasonToKeep() {
        ComponentConfig config = new ComponentConfig(live);
        Component now = live.snapshot().component();
        Baseline before = saved.before();
        if (before.suspect()) {
            return "no member could run with the previous settings";
        }
        List<PodExec> working = now.members().stream()
                .filter(member -> member.health() != Health.DOWN && member.health() != Health.UNKNOWN)
                .map(member -> config.exec(member.name()))
                .filter(member -> !config.driver().refusesLogin(member))
                .toList();
        List<String> names = working.stream().map(PodExec::name).toList();
        for (String name : names) {
            if (!before.serving() && (before.down().contains(name) || before.alreadyFailed(name, LOGIN))) {
                return "no member served clients with the previous settings, and " + name + " now responds";
            }
        }
        boolean noneBroken =
                now.memberNames().stream().allMatch(name -> before.down().contains(name) || names.contains(name));
        try {
            if (noneBroken && !working.isEmpty()) {
                config.driver().parse(working.get(0), saved.reversed().files(), List.of());
            }
            return null;
        } catch (Refusal invalid) {
            return "the database would not start with the previous settings";
        }
    }

    /**
     * Makes one attempt to reload the restored settings, without logging in, on members that reject logins. Once the grace period is over, returns
     * the members that still reject logins and so need a restart.
     */
    Finding<List<String>> restoreLogins(ComponentConfig config, SettingsChange restored, Delivery delivery) {
        Component component = live.snapshot().component();
        List<PodExec> up = config.running().stream()
                .filter(member -> health(component, member) != Health.DOWN)
                .toList();
        var failures = ComponentConfig.askEach(up, config.driver()::tryLoginIfReachable);
        List<PodExec> locked = up.stream()
                .filter(member -> failures.get(member.name()) == LOGIN)
                .filter(member -> !saved.before().alreadyFailed(member.name(), LOGIN))
                .toList();
        List<String> names = locked.stream().map(PodExec::name).toList();
        if (locked.isEmpty()) {
            return Finding.found(names);
        }
        Optional<Pending> undelivered = delivery.deliver(config, restored, locked);
        if (undelivered.isPresent()) {
            return Finding.notYet(undelivered.get().reason());
        }
        locked.forEach(member -> config.driver().reloadWithoutLogin(member, restored.edits()));
        if (!loginGrace.countFailure()) {
            return Finding.notYet("logins still fail on " + Names.list(names));
        }
        locked.forEach(member -> allowRestart(component, member));
        return Finding.found(names);
    }

    /**
     * Annotates an unresponsive member's pod as hung, so that the rollback may restart it; dbops otherwise assumes that it is only busy. Skips a member that
     * may be the primary of other members.
     */
    private static void allowRestart(Component component, PodExec member) {
        Member primary = component.primary().orElse(null);
        boolean anotherIsPrimary = primary != null && !primary.name().equals(member.name());
        if (health(component, member) == Health.UNKNOWN && (component.members().size() == 1 || anotherIsPrimary)) {
            Patch.merge(member.state().api().pods().resource(member.pod()), (pod, patch) -> {
                if (Pods.uid(pod).equals(Pods.uid(member.pod()))) {
                    patch.annotate(Pods.HUNG, "true");
                }
            });
        }
    }

    private static Health health(Component component, PodExec member) {
        return component.member(member.name()).map(Member::health).orElse(Health.DOWN);
    }
}
