package dev.dbops.e2e.pooler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Pgbench;
import dev.dbops.e2e.Shell;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** With nobody left to release them, the poolers let their clients go on by themselves. */
class InterruptedHoldTest {
    @Test
    void aKilledWorkerAndATerminatedRunEachLeaveClientsFlowingWithinTheLimit() {
        try (LabWorker worker = new LabWorker(Map.of());
                Pooled pg = Pooled.in(new Lab(worker), UnaryOperator.identity())) {
            String id = interrupt(pg, any -> worker.kill());
            worker.start();
            pg.lab().byId("watch", id).expect(0);
            assertThat(pg.pods()).noneMatch(pg::paused);

            pg.lab().awaitHealthy("pg");
            interrupt(pg, run -> {
                pg.lab().terminate(run);
                worker.kill(); // or the activity might finish before it learns of that
            });
            worker.start();
            pg.lab().awaitHealthy("pg");
            pg.clients()
                    .during(() -> pg.succeed("switchover", "pg", "--require-pooler-hold"))
                    .flawless();
        }
    }

    private static String interrupt(Pooled pg, Consumer<String> blow) {
        AtomicReference<String> id = new AtomicReference<>();
        List<String> pods = pg.pods();
        Pgbench.Result result = pg.clients().during(() -> {
            id.set(pg.lab().detach("switchover", "pg"));
            pg.lab().exec(pods.get(0), "until ls /dev/shm/dbops-hold-*.*; do sleep 0.05; done; sleep 0.5");
            blow.accept(id.get());
            assertThat(pods).allMatch(pg::paused);
            Shell.eventually(() -> assertThat(pods).noneMatch(pg::paused));
        });
        // The hold's limit, as a client saw it, with room for connecting again on a busy machine.
        assertThat(result.flawless().longestStall()).isBetween(25.0, 35.0);
        return id.get();
    }
}
