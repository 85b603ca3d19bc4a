package dev.dbops.settings;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Parallel;
import dev.dbops.clients.HeldClients;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Scope;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.PodExec;
import dev.dbops.configuration.ReadBack;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.LiveComponent;
import dev.dbops.pooler.ClientHold;
import dev.dbops.reconfigure.SettingsVersion;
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

/** One wait for members to take up one revision of the settings. */
final class SettingsWait {
    private final LiveComponent live;
    private final Scope scope;
    private final SettingsChange saved;
    private final SettingsVersion revision;
    private final Delivery delivery;
    private final Set<String> reloaded = new HashSet<>();

    /** A member that has the file and still reports another value after this long is not going to change its mind. */
    private final Patience withValues = new Patience(Duration.ofSeconds(20), 5);

    /** Clients are being turned away meanwhile. */
    private final Patience withLogins = new Patience(Duration.ofSeconds(4), 3);

    SettingsWait(LiveComponent live, Scope scope, SettingsChange saved, SettingsVersion revision, Delivery delivery) {
        this.live = live;
        this.scope = scope;
        this.saved = saved;
        this.revision = revision;
        this.delivery = delivery;
    }

    void requireStored() {
        await("the stored files to be read", (config, inspector) -> Finding.found(inspector.storedFiles()));
    }

    void deliver() {
        await(
                "the files to reach the members",
                (config, inspector) -> Finding.unless(
                        delivery.outstanding(config, inspector, config.running())
                                .map(Pending::new),
                        true));
    }

    /** Returns the members that still let nobody in. */
    List<String> readmit() {
        return await("the members to let clients in again", new Readmission(live, saved.before(), delivery)::look);
    }

    String reload(String name) {
        return await(name + " to reload", (config, inspector) -> {
            PodExec member = config.console(name);
            String life = member.pod().getMetadata().getUid();
            if (!reloaded.contains(life)) {
                delivery.start(config, inspector);
                Optional<String> outstanding = delivery.outstanding(config, inspector, List.of(member));
                if (outstanding.isPresent()) {
                    return Finding.notYet(outstanding.get());
                }
            }
            List<ReadBack> readings;
            try {
                readings = reloaded.contains(life)
                        ? config.driver().read(member, inspector.edits())
                        : config.driver().reload(member, inspector.edits());
            } catch (IllegalStateException unanswered) {
                Optional<String> lockout = lockout(config, List.of(member));
                if (lockout.isEmpty()
                        && config.driver().refusesLogin(member)) { // as before: this change may be the cure
                    config.driver().reloadWithoutLogin(member, inspector.edits());
                }
                return Finding.notYet(lockout.orElseThrow(() -> unanswered));
            }
            reloaded.add(life);
            return Finding.unless(
                    patiently(inspector.discrepancy(member, readings))
                            .or(() -> lockout(config, List.of(member)))
                            .or(() -> patiently(harm(name)))
                            .map(Pending::new),
                    "reloaded");
        });
    }

    /** What a new client cannot do, and could before the change. Fails once that has lasted. */
    private Optional<String> lockout(ComponentConfig config, List<PodExec> members) {
        if (revision == SettingsVersion.PREVIOUS) {
            return Optional.empty();
        }
        List<Optional<AccessFailure>> answers = Parallel.map(members, config.driver()::tryLoginAndWrite);
        for (int i = 0; i < members.size(); i++) {
            String name = members.get(i).name();
            AccessFailure lockout = answers.get(i).orElse(null);
            if (lockout == null || saved.before().excuses(name, lockout)) {
                continue;
            }
            boolean login = lockout.kind() == AccessFailure.Kind.LOGIN;
            if (login || !scope.accepts(HazardCode.BLOCKS_WRITES)) {
                String problem = "with the new settings on " + name + ", " + lockout;
                if ((login ? withLogins : withValues).exhausted()) {
                    throw new PermanentFailure(problem + Failures.NEXT + "correct the value"
                            + (login ? "" : ", or go ahead with --accept blocks-writes"));
                }
                return Optional.of(problem);
            }
        }
        withLogins.reset();
        return Optional.empty();
    }

    /** A value can be taken and still do harm: a DateStyle other than ISO silences a running Patroni. */
    private Optional<String> harm(String name) {
        return live.look()
                .component()
                .member(name)
                .filter(member -> member.health() == Health.UNKNOWN || member.health() == Health.DOWN)
                .map(member -> "after the reload, " + member.condition());
    }

    HeldClients restartInPlace(String name, ClientHold hold) {
        try {
            restartUnlessDone(name, hold);
        } catch (RuntimeException failure) {
            throw hold.abandonAfter(failure);
        }
        return hold.end(member -> true);
    }

    private void restartUnlessDone(String name, ClientHold hold) {
        AtomicBoolean holding = new AtomicBoolean();
        await("the database in " + name + " to restart", (config, inspector) -> {
            PodExec member = config.console(name);
            Optional<String> wrong = delivery.outstanding(config, inspector, List.of(member));
            if (wrong.isPresent()) {
                return Finding.notYet(wrong.get());
            }
            wrong = inspector.discrepancy(member);
            if (wrong.isPresent()) {
                requireSafeToRestart(name);
                config.driver().reload(member, inspector.edits());
                if (!holding.get()) {
                    hold.prepare(live.look());
                    holding.set(true);
                    hold.begin();
                }
                config.driver().engine().orElseThrow().restartInPlace(member);
            }
            return Finding.unless(wrong.map(Pending::new), true);
        });
    }

    private void requireSafeToRestart(String name) {
        var component = live.look().component();
        if (component.primary().filter(primary -> !primary.name().equals(name)).isPresent()) {
            throw new PermanentFailure(name + " is no longer the primary; try again");
        }
        Member.firstProblem(component.members()).or(component::roleProblem).ifPresent(problem -> {
            throw new IllegalStateException(problem);
        });
    }

    /** A container may outlive a database that cannot start, as Patroni's does, and the operator then waits for ever. */
    void awaitOperator(Duration memberTimeout) {
        Map<String, Duration> unreadySince = new HashMap<>();
        await("the operator to apply the settings", (config, inspector) -> {
            Optional<Pending> unfinished = config.store().unfinished(saved.refs());
            for (Pod pod : config.state().pods()) {
                String life = pod.getMetadata().getUid();
                if (Pods.ready(pod) || unfinished.isEmpty()) {
                    unreadySince.remove(life);
                } else if (Heartbeat.spent()
                                .minus(unreadySince.computeIfAbsent(life, first -> Heartbeat.spent()))
                                .compareTo(memberTimeout)
                        > 0) {
                    throw new PermanentFailure(
                            "after " + Durations.format(memberTimeout) + ", " + notReady(pod) + "; see its logs");
                }
            }
            return Finding.unless(unfinished, true);
        });
    }

    /** Returns what was checked. Without names, it is every member that the component should have, or a Deployment has. */
    String confirm(Optional<List<String>> names) {
        return await(names.map(Names::list).orElse("every member") + " to have the settings", (config, inspector) -> {
            ComponentState state = config.state();
            List<String> expected = names.orElseGet(() -> state.expected().isEmpty()
                    ? state.pods().stream()
                            .filter(pod -> !Pods.leaving(pod))
                            .map(Pods::name)
                            .toList()
                    : state.expected());
            if (expected.isEmpty()
                    || (names.isEmpty() && expected.size() < state.workload().replicas())) {
                return Finding.notYet("there are " + expected.size() + " of "
                        + state.workload().replicas() + " members");
            }
            List<PodExec> members = expected.stream().map(config::console).toList();
            Optional<String> wrong = members.stream()
                    .map(PodExec::pod)
                    .filter(pod -> !Pods.ready(pod) && !healthyAllTheSame(pod))
                    .map(SettingsWait::notReady)
                    .findFirst()
                    .or(() -> delivery.outstanding(
                            config, inspector, names.isEmpty() && inspector.readsBack() ? List.of() : members))
                    .or(() -> lockout(config, members))
                    .or(() -> patiently(Parallel.map(members, inspector::discrepancy).stream()
                            .flatMap(Optional::stream)
                            .findFirst()));
            return wrong.isPresent() ? Finding.notYet(wrong.get()) : Finding.found(inspector.evidence());
        });
    }

    /** A database may fail its probe for a reason that is not the member's, such as an alarm. */
    private boolean healthyAllTheSame(Pod pod) {
        return live.look()
                .component()
                .member(Pods.name(pod))
                .filter(Member::healthy)
                .isPresent();
    }

    private static String notReady(Pod pod) {
        return Pods.name(pod) + " " + Pods.whyNotReady(pod);
    }

    private Optional<String> patiently(Optional<String> discrepancy) {
        if (discrepancy.isPresent() && withValues.exhausted()) {
            throw new PermanentFailure(
                    discrepancy.get() + Failures.NEXT + "see its logs, and whether something else overrides the value");
        }
        return discrepancy;
    }

    /** A program's complaint may quote its file, so whatever is said from here is masked. */
    private <T> T await(String awaited, BiFunction<ComponentConfig, Inspector, Finding<T>> look) {
        return live.waitFor(awaited, scope.limit()).until(saved::mask, () -> {
            ComponentConfig config = new ComponentConfig(live);
            return look.apply(
                    config,
                    new Inspector(config, revision == SettingsVersion.NEW ? saved : saved.restoredIn(config.store())));
        });
    }
}
