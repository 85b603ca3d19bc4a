package dev.dbops.pooler;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Scope;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.lifecycle.HeldClients;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Poolers;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/**
 * One activity's hold on a component's poolers: {@link #prepare}, {@link #begin}, and then {@link #end} or {@link #abandonAfter}. Each
 * pod ends its own pause after {@link #LIMIT}, so an attempt that dies need do nothing.
 */
public final class ClientHold {
    /** Well within the two minutes for which PgBouncer lets a client wait by default. */
    static final Duration LIMIT = Duration.ofSeconds(30);

    static final Duration DRAIN_LIMIT = Duration.ofSeconds(5);

    private final LiveComponent live;
    private final boolean required;
    private final Poolers poolers;
    private final List<Gateway> held = new ArrayList<>();
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final List<Duration> stalls = new CopyOnWriteArrayList<>();
    private Gateways gateways = Gateways.NONE;
    private long began;

    public ClientHold(Clusters clusters, Scope scope, LiveComponent live) {
        this.live = live;
        this.required = scope.poolerHoldRequired();
        this.poolers =
                live.engine().takesPoolers() ? Poolers.of(live, clusters.recentlyFound(scope.cluster())) : Poolers.NONE;
    }

    /** Does all that need not keep clients waiting. */
    public void prepare(LiveComponent.Look look) {
        if (!poolers.wanted()) {
            return;
        }
        gateways = Gateways.find(poolers, look);
        gateways.obstacles().forEach(this::doWithout);
        if (!gateways.holdable().isEmpty()) {
            live.engine().checkpoint(look.site(), Primary.in(look).orElseThrow().pod());
        }
    }

    /** Whether there is a pooler at all. If not, no method takes any time. */
    public boolean wanted() {
        return poolers.wanted();
    }

    /** Returns with every pod drained, or with none held. */
    public void begin() {
        if (gateways.holdable().isEmpty()) {
            return;
        }
        Heartbeat.beat("waiting for PgBouncer's transactions to end");
        held.addAll(gateways.holdable());
        List<String> obstacles = Parallel.map(held, this::pause).stream()
                .flatMap(Optional::stream)
                .toList();
        began = System.nanoTime();
        if (!obstacles.isEmpty()) {
            abandon();
            obstacles.forEach(this::doWithout);
        }
    }

    /** Releases each pod once a wanted member leads and that pod's own route reaches it. */
    public HeldClients end(Predicate<Member> wanted) {
        if (!held.isEmpty()) {
            live.waitFor(
                            "the poolers to reach the primary",
                            Heartbeat.spentInAll().plus(LIMIT.multipliedBy(2)))
                    .until(() -> Finding.unless(releaseThoseThatReach(wanted), true));
        } else if (Heartbeat.isRetry() && poolers.wanted()) { // an earlier attempt may have left clients waiting
            release(Gateways.podsOf(poolers, live.site()));
        }
        return report();
    }

    /** Lets clients go on at once, unless the attempt itself has been cut short: the primary may then be on the move. */
    public RuntimeException abandonAfter(RuntimeException failure) {
        if (Faults.passes(failure) || Faults.permanent(failure)) {
            abandon();
        }
        return failure;
    }

    private void abandon() {
        release(held.stream().map(Gateway::pod).toList());
        held.clear();
    }

    private Optional<String> pause(Gateway gateway) {
        String name = gateway.pod().name();
        try {
            Answer answer = gateway.hold(LIMIT, DRAIN_LIMIT);
            answer.stall().ifPresent(stalls::add);
            switch (answer.value("outcome").orElse("")) {
                case "held" -> {}
                case "paused" -> warnings.add(name + " was paused by someone else, and stays so");
                case "idle" ->
                    warnings.add(
                            name
                                    + " had no connection to the database, and was left alone: it may have been paused by someone else");
                default -> {
                    return Optional.of(name + " did not drain within " + Durations.format(DRAIN_LIMIT) + ": "
                            + gateway.blockers(answer));
                }
            }
            return Optional.empty();
        } catch (RuntimeException fault) {
            return Optional.of("in " + name + ", " + Faults.describe(fault));
        }
    }

    private Optional<String> releaseThoseThatReach(Predicate<Member> wanted) {
        Duration quiet = Duration.ofNanos(System.nanoTime() - began);
        if (quiet.compareTo(LIMIT) >= 0) {
            abandon();
            return Optional.empty();
        }
        LiveComponent.Look look = live.look();
        Optional<Primary> primary = Primary.in(look)
                .filter(any -> look.component().primary().filter(wanted).isPresent());
        if (primary.isEmpty()) {
            return Optional.of("clients are held until there is a primary for them");
        }
        Parallel.map(held, gateway -> Optional.of(gateway).filter(each -> releaseIfReaches(each, primary.get(), quiet)))
                .forEach(released -> released.ifPresent(held::remove));
        return held.stream()
                .findFirst()
                .map(gateway -> "the route of " + gateway.pod().name() + " does not yet reach "
                        + primary.get().name());
    }

    private boolean releaseIfReaches(Gateway gateway, Primary primary, Duration quiet) {
        try {
            if (!gateway.leadsTo(primary, quiet)) {
                return false;
            }
            note(gateway.pod(), gateway.pod().release());
            return true;
        } catch (RuntimeException fault) {
            Faults.rethrowUnlessAnswer(fault);
            return Faults.hasCode(fault, 404); // the pod has gone, and its pause with it
        }
    }

    private void release(List<PgBouncer> pods) {
        Parallel.map(pods, pod -> {
            try {
                note(pod, pod.release());
            } catch (RuntimeException fault) {
                warnings.add(pod.name() + " could not be released (" + Faults.describe(fault)
                        + "); it ends a hold by itself after " + Durations.format(LIMIT));
            }
            return pod;
        });
    }

    private void note(PgBouncer pod, Answer released) {
        released.stall().ifPresent(stalls::add);
        if (released.value("expired").isPresent()) {
            warnings.add("the hold in " + pod.name() + " ran out after " + Durations.format(LIMIT)
                    + ", before its route was seen to reach the primary, so its clients may have had errors");
        }
    }

    private void doWithout(String obstacle) {
        if (required) {
            throw new PermanentFailure("clients cannot be held: " + obstacle
                    + "; the primary was left as it is. Try again, or leave out --require-pooler-hold");
        }
        warnings.add(HeldClients.notHeld(obstacle));
    }

    private HeldClients report() {
        return new HeldClients(stalls.stream().max(Comparator.naturalOrder()).orElse(null), List.copyOf(warnings));
    }
}
