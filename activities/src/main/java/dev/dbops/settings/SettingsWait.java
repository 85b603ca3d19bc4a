package dev.dbops.settings;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Parallel;
import dev.dbops.clients.PauseResult;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Scope;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.configuration.ReadBack.State;
import dev.dbops.configuration.SettingDiff;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.LiveComponent;
import dev.dbops.pooler.ClientHold;
import dev.dbops.reconfigure.SettingsVersion;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies an operation's new settings (or, in a rollback, the previous ones) to the members, and waits until they take effect. */
final class SettingsWait {
    private final LiveComponent live;
    private final Scope scope;
    private final SettingsChange saved;
    private final SettingsVersion version;
    private final Delivery delivery;

    /** How long a member may keep reporting the old value after it has the new file, before the change fails. */
    private final GracePeriod valueGrace = new GracePeriod(Duration.ofSeconds(20), 5);

    /** How long logins may fail with the new settings before the change fails. Short, because clients are locked out meanwhile. */
    private final GracePeriod loginGrace = new GracePeriod(Duration.ofSeconds(4), 3);

    SettingsWait(LiveComponent live, Scope scope, SettingsChange saved, SettingsVersion version, Delivery delivery) {
        this.live = live;
        this.scope = scope;
        this.saved = saved;
        this.version = version;
        this.delivery = delivery;
    }

    void requireStored() {
        await(
                "the stored files to be read",
                (config, settings) -> Finding.found(settings.requireStoredIn(config.store())));
    }

    void deliver() {
        await(
                "the files to reach the members",
                (config, settings) -> Finding.unless(delivery.deliver(config, settings, config.running())));
    }

    /** Reloads the previous settings on members that reject logins, and returns the members that still reject them. */
    List<String> restoreLogins() {
        SettingsRollback rollback = new SettingsRollback(live, saved);
        return await(
                "the members to accept logins again",
                (config, settings) -> rollback.restoreLogins(config, settings, delivery));
    }

    String reload(String name) {
        Set<String> reloadedUids = new HashSet<>();
        return await(name + " to reload", (config, settings) -> {
            PodExec member = config.exec(name);
            String uid = Pods.uid(member.pod());
            if (!reloadedUids.contains(uid)) {
                delivery.start(config, settings);
                Optional<Pending> undelivered = delivery.deliver(config, settings, List.of(member));
                if (undelivered.isPresent()) {
                    return Finding.notYet(undelivered.get().reason());
                }
            }
            List<ReadBack> readings;
            try {
                readings = reloadedUids.contains(uid)
                        ? config.driver().read(member, settings.edits())
                        : config.driver().reload(member, settings.edits());
            } catch (IllegalStateException unanswered) {
                Optional<Pending> lockout = checkAccess(config, List.of(member));
                // If logins were failing before this change, reload by signal: the new settings may be the fix.
                if (lockout.isEmpty() && config.driver().refusesLogin(member)) {
                    config.driver().reloadWithoutLogin(member, settings.edits());
                }
                return Finding.notYet(lockout.orElseThrow(() -> unanswered).reason());
            }
            reloadedUids.add(uid);
            Optional<Pending> pending = failIfLasting(mismatch(config, settings, member, readings));
            if (pending.isEmpty()) {
                pending = checkAccess(config, List.of(member));
            }
            return Finding.unless(pending.isPresent() ? pending : failIfLasting(brokenByReload(name)), "reloaded");
        });
    }

    /** Checks that the new settings have not broken logins or writes. Returns the problem at first, and throws if it outlasts the grace period. */
    private Optional<Pending> checkAccess(ComponentConfig config, List<PodExec> members) {
        if (version == SettingsVersion.PREVIOUS) {
            return Optional.empty();
        }
        var failures = ComponentConfig.askEach(members, config.driver()::tryLoginAndWrite);
        for (String name : failures.keySet()) {
            AccessFailure failure = failures.get(name);
            boolean login = failure.kind() == AccessFailure.Kind.LOGIN;
            if (!saved.before().alreadyFailed(name, failure.kind())
                    && (login || !scope.accepts(HazardCode.BLOCKS_WRITES))) {
                String problem = "with the new settings on " + name + ", " + failure;
                if ((login ? loginGrace : valueGrace).countFailure()) {
                    throw new PermanentFailure(problem + Failures.NEXT + "correct the value"
                            + (login ? "" : ", or go ahead with --accept blocks-writes"));
                }
                return Pending.of(problem);
            }
        }
        loginGrace.reset();
        return Optional.empty();
    }

    /** Returns a problem if the member is down or unresponsive after the reload. For example, a DateStyle other than ISO breaks Patroni. */
    private Optional<Pending> brokenByReload(String name) {
        Optional<Member> member = live.snapshot().component().member(name);
        return member.filter(seen -> seen.health() == Health.UNKNOWN || seen.health() == Health.DOWN)
                .map(seen -> new Pending("after the reload, " + seen.condition()));
    }

    PauseResult restartInPlace(String name, ClientHold hold) {
        AtomicBoolean paused = new AtomicBoolean();
        try {
            await("the database in " + name + " to restart", (config, settings) -> {
                if (!(config.driver().engine().orElse(null) instanceof SettingsDriver.InPlaceRestart database)) {
                    throw new PermanentFailure(
                            "the database in " + name + " cannot be restarted without replacing its pod");
                }
                PodExec member = config.exec(name);
                Optional<Pending> undelivered = delivery.deliver(config, settings, List.of(member));
                if (undelivered.isPresent()) {
                    return Finding.notYet(undelivered.get().reason());
                }
                Optional<Pending> mismatch = mismatch(config, settings, member);
                if (mismatch.isPresent()) {
                    requireSafeToRestart(name);
                    config.driver().reload(member, settings.edits());
                    if (!paused.get()) {
                        hold.prepare(live.snapshot());
                        paused.set(true);
                        hold.begin();
                    }
                    database.restartInPlace(member);
                }
                return Finding.unless(mismatch);
            });
        } catch (RuntimeException failure) {
            throw hold.abandonAfter(failure);
        }
        return hold.end(member -> true);
    }

    private void requireSafeToRestart(String name) {
        var component = live.snapshot().component();
        if (component.primary().filter(primary -> !primary.name().equals(name)).isPresent()) {
            throw new PermanentFailure(
                    name + " is no longer the primary, so the planned restart is out of date; try again");
        }
        Member.firstProblem(component.members()).or(component::roleProblem).ifPresent(problem -> {
            throw new IllegalStateException(problem);
        });
    }

    /** Waits for the operator to apply the settings. Fails if a pod stays unready too long, since the operator would wait for it forever. */
    void awaitOperator(Duration memberTimeout) {
        Map<String, Duration> deadlines = new HashMap<>();
        await("the operator to apply the settings", (config, settings) -> {
            Optional<Pending> unfinished = config.store().unfinished(saved.refs());
            for (Pod pod : config.state().pods()) {
                String uid = Pods.uid(pod);
                Duration now = Heartbeat.spent();
                if (Pods.ready(pod) || unfinished.isEmpty()) {
                    deadlines.remove(uid);
                } else if (now.compareTo(deadlines.computeIfAbsent(uid, absent -> now.plus(memberTimeout))) > 0) {
                    throw new PermanentFailure("after " + Durations.format(memberTimeout) + ", " + Pods.name(pod) + " "
                            + Pods.whyNotReady(pod) + "; see its logs");
                }
            }
            return Finding.unless(unfinished);
        });
    }

    /** Waits until the named members (all members, if null) have the settings. Returns a phrase that says how that was verified. */
    String confirm(@Nullable List<String> names) {
        String who = names == null ? "every member" : Names.list(names);
        return await(who + " to have the settings", (config, settings) -> {
            List<String> expected = names == null ? allMembers(config.state()) : names;
            int replicas = config.state().replicas();
            if (expected.isEmpty() || (names == null && expected.size() < replicas)) {
                return Finding.notYet("there are " + expected.size() + " of " + replicas + " members");
            }
            List<PodExec> members = expected.stream().map(config::exec).toList();
            for (PodExec member : members) {
                // Accept an unready pod if its database is healthy. For example, an etcd alarm fails every member's
                // readiness probe, whatever the settings.
                if (!Pods.ready(member.pod()) && !isHealthy(member.name())) {
                    return Finding.notYet(member.name() + " " + Pods.whyNotReady(member.pod()));
                }
            }
            boolean valuesSuffice = names == null && settings.edits().stream().allMatch(config.driver()::readsBack);
            Optional<Pending> pending = delivery.deliver(config, settings, valuesSuffice ? List.of() : members);
            if (pending.isEmpty()) {
                pending = checkAccess(config, members);
            }
            if (pending.isEmpty()) {
                var mismatches = Parallel.map(members, member -> mismatch(config, settings, member));
                pending = failIfLasting(
                        mismatches.stream().flatMap(Optional::stream).findFirst());
            }
            return pending.isPresent()
                    ? Finding.notYet(pending.get().reason())
                    : Finding.found(config.evidence(settings));
        });
    }

    /** Returns the expected pod names or, for a Deployment, which has no fixed names, the pods that are not terminating. */
    private static List<String> allMembers(ComponentState state) {
        Stream<String> current =
                state.pods().stream().filter(pod -> !Pods.terminating(pod)).map(Pods::name);
        return state.expected().isEmpty() ? current.toList() : state.expected();
    }

    private boolean isHealthy(String name) {
        return live.snapshot().component().member(name).filter(Member::healthy).isPresent();
    }

    private static Optional<Pending> mismatch(ComponentConfig config, SettingsChange settings, PodExec member) {
        return mismatch(config, settings, member, config.driver().read(member, settings.edits()));
    }

    /** Returns the first setting that is not yet in effect on the member, or empty if none. Fails if a value was rejected or is overridden. */
    private static Optional<Pending> mismatch(
            ComponentConfig config, SettingsChange settings, PodExec member, List<ReadBack> readings) {
        for (ReadBack reading : readings) {
            SettingDiff edit = reading.edit();
            FileRef file = edit.file();
            String seen = "on " + member.name() + ", " + reading.detail();
            if (reading.state() == State.REJECTED || reading.state() == State.OVERRIDDEN) {
                throw new PermanentFailure(seen);
            } else if (reading.state() == State.DIFFERS) {
                return Pending.of(
                        seen + ", not " + edit.wanted().map(edit::show).orElse("its default"));
            } else if (reading.state() == State.UNKNOWN
                    && file != null
                    && !config.mounted(file).refreshed()
                    && !settings.inFileOf(member, edit)) {
                return Pending.of(member.name() + " still has the old " + file.name());
            }
        }
        return Optional.empty();
    }

    private Optional<Pending> failIfLasting(Optional<Pending> pending) {
        if (pending.isPresent() && valueGrace.countFailure()) {
            throw new PermanentFailure(pending.get() + Failures.NEXT
                    + "check the member's logs, and whether something else overrides the value");
        }
        return pending;
    }

    /** Polls until the check succeeds. Masks secret values in all messages, because a database's error may quote its configuration file. */
    private <T> T await(String awaited, BiFunction<ComponentConfig, SettingsChange, Finding<T>> check) {
        return live.waitFor(awaited, scope.limit()).until(saved::mask, () -> {
            ComponentConfig config = new ComponentConfig(live);
            return check.apply(config, version == SettingsVersion.NEW ? saved : saved.restoredIn(config.store()));
        });
    }

    /** Tolerates a failing check until both a minimum time and a minimum number of checks have passed, since one check can be slow on a busy node. */
    static final class GracePeriod {
        private final Duration length;
        private final int minChecks;
        private Duration start = Duration.ZERO;
        private int checks;

        GracePeriod(Duration length, int minChecks) {
            this.length = length;
            this.minChecks = minChecks;
        }

        /** Records a failed check, and returns whether the grace period is over. */
        boolean countFailure() {
            start = checks == 0 ? Heartbeat.spent() : start;
            return ++checks >= minChecks && Heartbeat.spent().minus(start).compareTo(length) > 0;
        }

        void reset() {
            checks = 0;
        }
    }
}
