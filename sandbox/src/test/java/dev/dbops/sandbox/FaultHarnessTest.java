package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.sandbox.api.Call;
import dev.dbops.sandbox.api.Hook;
import dev.dbops.sandbox.api.Json;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.cluster.SimulatedNamespace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs each operation once to learn its requests. Then each passing fault strikes every write of one run, and a
 * cancellation strikes each write in a run of its own. The seed draws more runs, with a single fault at a write or a read.
 */
class FaultHarnessTest extends SimulatedTest {
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final int DRAWN_FOR_EACH_SCENARIO = Boolean.getBoolean("faults.all") ? Integer.MAX_VALUE : 3;

    /** The nth request of its sort. Counting all requests would depend on timing, as Events are written on the side. */
    private record Point(String label, int nth) {
        boolean writes() {
            return !label.startsWith("GET");
        }

        @Override
        public String toString() {
            return label + " #" + nth;
        }
    }

    /** Without a point, the fault strikes every write. */
    private record Trial(Fault fault, Point point) {
        @Override
        public String toString() {
            return fault + " at " + (point == null ? "every write" : point);
        }
    }

    static String label(Call call) {
        return (call.method() + " " + call.kind().plural() + " " + call.subresource()).strip();
    }

    @TestFactory
    Stream<DynamicTest> everyOperationKeepsTheRulesWhateverBefallsAWrite() {
        return Scenario.ALL.stream()
                .filter(scenario -> scenario.name().matches(System.getProperty("faults.scenario", ".*")))
                .flatMap(FaultHarnessTest::trials);
    }

    @Test
    void theRulesAreBrokenWhenAStepIsMadeToRepeat() {
        Rules.Baseline baseline = new Rules(Scenario.RESTART, namespace).baseline(succeed(Scenario.RESTART.command()));
        SimulatedNamespace cluster = newNamespace();
        Rules rules = new Rules(Scenario.RESTART, cluster);

        OperationStatus status = RepeatingRestart.runOn(SANDBOX, cluster);

        assertThat(status.phase()).isEqualTo(Phase.SUCCEED);
        assertThatThrownBy(() -> rules.checkAgainst(baseline, status)).hasMessageContaining("each effect happens once");
    }

    private static Stream<DynamicTest> trials(Scenario scenario) {
        SimulatedNamespace cluster = newNamespace();
        Rules rules = new Rules(scenario, cluster);
        List<Point> points = new CopyOnWriteArrayList<>();
        atEachRequest(cluster, point -> {
            points.add(point);
            return (call, api) -> api.get();
        });
        Rules.Baseline baseline =
                rules.baseline(scenario.runOn(cluster, cluster.name()).status());
        assertThat(baseline.phase())
                .as("%s", scenario)
                .isEqualTo(scenario.name().contains("rolled back") ? Phase.FAILED : Phase.SUCCEED);
        return choose(scenario, points).stream()
                .map(trial -> dynamicTest(scenario + ": " + trial, () -> attempt(scenario, baseline, trial, points)));
    }

    private static List<Trial> choose(Scenario scenario, List<Point> points) {
        List<Fault> passing = Stream.of(Fault.values()).filter(Fault::passes).toList();
        List<Trial> always = new ArrayList<>(
                passing.stream().map(fault -> new Trial(fault, null)).toList());
        List<Trial> drawn = new ArrayList<>();
        for (Point point :
                points.stream().sorted(Comparator.comparing(Point::toString)).toList()) {
            if (point.writes()) {
                always.add(new Trial(Fault.CANCELLATION, point));
                passing.forEach(fault -> drawn.add(new Trial(fault, point)));
                // Tidying up and undoing cannot be expected of a worker that may not.
                if (!point.label().startsWith("DELETE")
                        && !scenario.name().contains("rolled back")
                        && !scenario.name().equals("start")) {
                    drawn.add(new Trial(Fault.FORBIDDEN, point));
                }
            } else if (point.label().equals("GET pods")) {
                Stream.of(Fault.FAILURE_BEFORE, Fault.CANCELLATION)
                        .forEach(fault -> drawn.add(new Trial(fault, point)));
            }
        }
        Collections.shuffle(drawn, new Random(SEED + scenario.name().hashCode()));
        drawn.stream().limit(DRAWN_FOR_EACH_SCENARIO).forEach(always::add);
        return always;
    }

    private static void attempt(Scenario scenario, Rules.Baseline baseline, Trial trial, List<Point> points) {
        SimulatedNamespace cluster = newNamespace();
        Rules rules = new Rules(scenario, cluster);
        String id = cluster.name();
        Set<String> struck = ConcurrentHashMap.newKeySet();
        Hook strike = (call, api) -> {
            struck.add(label(call));
            return trial.fault().strike(call, api, cluster, id);
        };
        if (trial.point() == null) {
            atEveryWrite(cluster, trial.fault(), strike);
        } else {
            atEachRequest(cluster, point -> point.equals(trial.point()) ? strike : (call, api) -> api.get());
        }

        Outcome outcome = scenario.runOn(cluster, id);

        OperationStatus status = outcome.status();
        try {
            assertThat(struck)
                    .as("where the fault struck")
                    .containsAll(points.stream()
                            .filter(point -> point.writes() && (trial.point() == null || point.equals(trial.point())))
                            .map(Point::label)
                            .toList());
            assertThat(outcome.exit())
                    .as("%s", outcome)
                    .isEqualTo(Map.of(Phase.SUCCEED, 0, Phase.FAILED, 1, Phase.CANCELLED, 3)
                            .get(status.phase()));
            if (trial.fault().passes() || status.phase() == Phase.SUCCEED) {
                rules.checkAgainst(baseline, status);
            } else {
                assertThat(status.phase())
                        .as("%s", status)
                        .isIn(baseline.phase(), trial.fault() == Fault.CANCELLATION ? Phase.CANCELLED : Phase.FAILED);
                rules.check(status);
            }
        } catch (AssertionError broken) {
            throw new AssertionError(scenario + ": " + trial + ": " + broken.getMessage(), broken);
        }
    }

    /** A write that did not get through is let through when it is tried again. */
    private static void atEveryWrite(SimulatedNamespace cluster, Fault fault, Hook strike) {
        Set<String> turnedAway = ConcurrentHashMap.newKeySet();
        cluster.intercept((call, api) -> {
            String write = call + createdName(call);
            if (!call.writes() || turnedAway.remove(write)) {
                return api.get();
            } else if (fault != Fault.LOST_REPLY) {
                turnedAway.add(write);
            }
            return strike.answer(call, api);
        });
    }

    private static String createdName(Call call) {
        return call.writes() && call.name().isEmpty()
                ? Json.parse(call.body(), JsonNode.class).at("/metadata/name").asText()
                : "";
    }

    /** An Event whose first try was slow is sent again. That is the same point, and another run would not have it twice. */
    private static void atEachRequest(SimulatedNamespace cluster, Function<Point, Hook> hooks) {
        Map<String, Integer> counts = new ConcurrentHashMap<>();
        Set<String> events = ConcurrentHashMap.newKeySet();
        cluster.intercept((call, api) -> call.writes(Kind.EVENT) && !events.add(createdName(call))
                ? api.get()
                : hooks.apply(new Point(label(call), counts.merge(label(call), 1, Integer::sum)))
                        .answer(call, api));
    }
}
