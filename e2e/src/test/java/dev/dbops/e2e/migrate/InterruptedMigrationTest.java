package dev.dbops.e2e.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whatever is stopped when, one side takes the writes, and no acknowledged write is lost. */
class InterruptedMigrationTest {
    private static final List<String> BEFORE_CUT_OVER =
            List.of("fence", "copy the roles", "copy the data", "wait until", "verify", "analyze");
    private static final String FENCED =
            "set statement_timeout = '3min'; do $$ begin while %s exists (select from pg_roles where rolname = 'dbops_migrate_fence') loop perform pg_sleep(0.005); end loop; end $$";

    private LabWorker worker;
    private Migrating pg;
    private BothSides writers;

    @BeforeEach
    void deploy() {
        worker = new LabWorker(Map.of());
        pg = Migrating.standalone(new Lab(worker)).withEmpty().withTraps();
        pg.sql("pg", "postgres", BothSides.TABLE);
        writers = new BothSides(pg);
    }

    @AfterEach
    void remove() {
        pg.close();
        worker.close();
    }

    @Test
    void theWorkerIsKilledInEveryStep() {
        assertThat(writers.during(
                        () -> {
                            String id = start("pg", "new");
                            for (String step : Stream.concat(BEFORE_CUT_OVER.stream(), Stream.of("cut over"))
                                    .toList()) {
                                awaitStep(id, step);
                                Shell.pause(Duration.ofMillis(400));
                                restartWorker();
                            }
                            assertThat(pg.awaitEnd(id).phase()).isEqualTo(Phase.SUCCEED);
                        },
                        () -> "new"))
                .containsExactly("pg", "new");
        Traps.assertCarried(pg, "new");
    }

    @Test
    void theWorkerIsKilledAtEveryMomentOfTheCutOver() {
        String from = "pg";
        for (Moment moment : Moment.values()) {
            String source = from;
            String target = other(from);
            assertThat(writers.during(
                            () -> {
                                String id = start(source, target);
                                await(id, moment, source);
                                restartWorker();
                                assertThat(pg.awaitEnd(id).phase()).isEqualTo(Phase.SUCCEED);
                            },
                            () -> target))
                    .as("killed once %s", moment)
                    .containsExactly(source, target);
            assertThat(pg.servedBy()).isEqualTo(target.equals("new") ? "17" : "15");
            from = target;
        }
    }

    @Test
    void withNoWorkerTheFenceLiftsByItselfAndAFrozenWorkerThatWakesUpDoesNoHarm() {
        assertThat(writers.during(
                        () -> {
                            String id = start("pg", "new");
                            await(id, Moment.SOURCE_FENCED, "pg");
                            Shell.run("kill", "-STOP", String.valueOf(worker.pid()))
                                    .expect(0);
                            pg.sql("pg", "postgres", awaitFence(false));
                            try (LabWorker second = worker.twin()) {
                                assertThat(pg.awaitEnd(id).phase()).isEqualTo(Phase.SUCCEED);
                                Shell.run("kill", "-CONT", String.valueOf(worker.pid()))
                                        .expect(0);
                                Shell.pause(Duration.ofSeconds(10));
                                assertThat(second.logText()).contains(id);
                            }
                        },
                        () -> "new"))
                .containsExactly("pg", "new");
        assertThat(pg.servedBy()).isEqualTo("17");
        pg.run(0, "migrate", "new", "--to", "pg");
    }

    @Test
    void cancellingInEveryStepLeavesBothSidesAsTheyWere() {
        interruptBeforeCutOver(id -> pg.lab.inProcess(List.of("cancel", id)).expect(0), ended -> {
            assertThat(ended.phase()).isEqualTo(Phase.CANCELLED);
            assertThat(ended.leftovers()).isEmpty();
            assertThat(pg.paired()).isFalse();
        });
        assertThat(writers.during(
                        () -> new Shoppers(pg).during(() -> {
                            String id = start("pg", "new");
                            await(id, Moment.SOURCE_FENCED, "pg");
                            pg.lab.inProcess(List.of("cancel", id)).expect(0);
                            assertThat(pg.awaitEnd(id).message()).contains("came too late");
                        }),
                        () -> "new"))
                .containsExactly("pg", "new");
    }

    @Test
    void terminatingInEveryStepIsCleanedUpAfter() {
        interruptBeforeCutOver(
                pg.lab::terminate, ended -> assertThat(ended.message()).contains("terminated"));
    }

    @Test
    void aCutOverThatIsTerminatedIsSeenThroughOrElseTakenBack() {
        assertThat(writers.during(
                        () -> new Shoppers(pg).during(() -> {
                            String id = start("pg", "new");
                            await(id, Moment.SOURCE_FENCED, "pg");
                            pg.lab.terminate(id);
                            awaitAtRest("new");
                        }),
                        () -> "new"))
                .containsExactly("pg", "new");

        assertThat(writers.during(
                        () -> {
                            String id = start("new", "pg");
                            await(id, Moment.SERVICE_MOVED, "new");
                            worker.kill();
                            pg.lab.terminate(id);
                            worker.start();
                            awaitAtRest("new");
                        },
                        () -> "new"))
                .containsExactly("new");
        assertThat(pg.servedBy()).isEqualTo("17");
        pg.run(0, "migrate", "new", "--to", "pg");
    }

    private enum Moment {
        SOURCE_FENCED,
        SERVICE_MOVED,
        TARGET_OPENED
    }

    private void interruptBeforeCutOver(Consumer<String> interrupt, Consumer<OperationStatus> check) {
        String source = pg.everything("pg");
        String target = pg.everything("new");
        String selector = pg.selectorOfService();
        assertThat(writers.during(
                        () -> new Shoppers(pg).during(() -> {
                            for (String step : BEFORE_CUT_OVER) {
                                String id = pg.detach("migrate", "pg", "--to", "new", "--approval", "primary");
                                awaitStep(id, step);
                                Shell.pause(Duration.ofMillis(step.equals("fence") ? 1500 : 400));
                                interrupt.accept(id);
                                check.accept(pg.awaitEnd(id));
                                Shell.pause(Duration.ofSeconds(
                                        step.equals("fence")
                                                ? 4
                                                : 0)); // a terminated activity may yet make the pairing
                                Shell.eventually(() -> assertThat(pg.paired()).isFalse());
                                assertThat(pg.everything("pg").lines())
                                        .as("the source after '%s'", step)
                                        .containsExactlyElementsOf(
                                                source.lines().toList());
                                assertThat(pg.everything("new").lines())
                                        .as("the target after '%s'", step)
                                        .containsExactlyElementsOf(
                                                target.lines().toList());
                                assertThat(pg.selectorOfService()).isEqualTo(selector);
                            }
                        }),
                        () -> "pg"))
                .containsExactly("pg");
    }

    private String start(String from, String to) {
        return pg.detach("migrate", from, "--to", to);
    }

    /** The steps are short, so this looks more often than {@link Lab#awaitStep}. */
    private void awaitStep(String id, String step) {
        for (OperationStatus status = pg.lab.status(id);
                status.steps().stream().noneMatch(each -> each.name().startsWith(step) && each.startedAt() != null);
                status = pg.lab.status(id)) {
            assertThat(status.phase().ended())
                    .as("%s ended before '%s': %s", id, step, status.message())
                    .isFalse();
            Shell.pause(Duration.ofMillis(50));
        }
    }

    private void await(String id, Moment moment, String from) {
        awaitStep(id, "cut over");
        switch (moment) {
            case SOURCE_FENCED -> pg.sql(from, "postgres", awaitFence(true));
            case TARGET_OPENED -> pg.sql(other(from), "postgres", awaitFence(false));
            case SERVICE_MOVED ->
                Lab.API
                        .services()
                        .inNamespace(pg.lab.namespace)
                        .withName("pg-primary")
                        .waitUntilCondition(
                                service -> service.getSpec().getSelector().containsValue(other(from)),
                                2,
                                TimeUnit.MINUTES);
        }
    }

    private void awaitAtRest(String live) {
        Shell.eventually(() -> assertThat(pg.lab.describe("pg").migration())
                .matches(pairing -> pairing.live().equals(live) && pairing.problem() == null && !pairing.copying()));
    }

    private void restartWorker() {
        worker.kill();
        worker.start();
    }

    private static String other(String cluster) {
        return cluster.equals("pg") ? "new" : "pg";
    }

    private static String awaitFence(boolean up) {
        return FENCED.formatted(up ? "not" : "");
    }
}
