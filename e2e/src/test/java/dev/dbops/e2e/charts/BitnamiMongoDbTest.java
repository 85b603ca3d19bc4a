package dev.dbops.e2e.charts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Deployed;
import dev.dbops.e2e.conformance.Member;
import dev.dbops.e2e.conformance.MongoWitness;
import org.junit.jupiter.api.Test;

/** The chart's default replica set: two members, of which the first has the higher priority, and an arbiter in a StatefulSet of its own. */
class BitnamiMongoDbTest {
    @Test
    void theDayToDayOperationsLoseNothing() {
        try (Deployed set =
                new Deployed(ChartSubjects.bitnamiMongodb(Chart.BITNAMI_MONGODB), new Lab(), Chart.ANY_VOLUME)) {
            set.lab.kubectl("rollout", "status", "statefulset/bn-mongodb", "--timeout=7m");
            set.awaitHealthy();

            set.losesNothing(
                    "switchover",
                    () -> assertThat(set.dbops("switchover").expect(0).all())
                            .contains("bn-mongodb-0 has the highest priority, 5"));
            awaitReturn(set);
            set.losesNothing("restart", () -> {
                assertThat(set.dbops("restart").expect(0).all()).contains("w: majority stall");
                awaitReturn(set);
            });
            set.losesNothing(
                    "rebuild",
                    () -> set.dbops("rebuild", "--member", "bn-mongodb-1").expect(0));
            set.losesNothing("stop and start", () -> {
                set.dbops("stop").expect(0);
                set.dbops("start").expect(0);
                awaitReturn(set);
            });
            set.losesNothing("scale out and in", () -> {
                set.dbops("scale", "--component", "mongodb", "--replicas", "3").expect(0);
                set.dbops("scale", "--component", "mongodb", "--replicas", "2").expect(0);
            });
            Member primary = set.primaryOfWhole();
            assertThat(MongoWitness.LAB.eval(primary, "rs.conf().members.map(member => member.priority).sort().join()"))
                    .isEqualTo("0,1,5");
        }
    }

    private static void awaitReturn(Deployed set) {
        Shell.eventually(() -> assertThat(set.lab.primary("bn")).isEqualTo("bn-mongodb-0"));
    }
}
