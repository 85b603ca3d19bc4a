package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.Pending;
import dev.dbops.node.EvictionGuard;
import dev.dbops.node.EvictionRequest;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class EvictionGuardTest extends SimulatedTest {
    private final Pool pool = Pool.of(namespace);
    private final EvictionGuard guard = SANDBOX.evictionGuard();

    @Test
    void thePrimaryGoesAfterOneSwitchoverToAnotherNode() {
        guarded(3).elsewhere("db-2");

        assertThat(evict("db-0")).get().asString().contains("is switching over to db-2");
        await(() -> evict("db-0").isEmpty());

        assertThat(namespace.chronicle().promoted()).containsExactly("db-2");
    }

    @Test
    void oneReplicaGoesAtATime() {
        guarded(3);

        assertThat(evict("db-1")).isEmpty();

        assertThat(evict("db-2")).get().asString().contains("db-1 has just been evicted");
    }

    @Test
    void noMemberGoesDuringAnOperation() {
        guarded(3);
        Given.foreignQueue(namespace, 1);

        assertThat(evict("db-1")).get().asString().contains("the operation foreign-0 is running");
    }

    @Test
    void aNeighbourThatWasLetGoButIsStillThereIsNotPromoted() {
        guarded(2);
        assertThat(evict("db-1")).isEmpty();
        assertThat(evict("db-0")).isPresent();
        aMinutePasses();

        assertThat(evict("db-0")).get().asString().contains("db-1 shares its node");
    }

    private Pool guarded(int members) {
        pool.with("db", members);
        namespace.edit(
                StatefulSet.class,
                "db",
                set -> set.getMetadata().getAnnotations().put("dbops.dev/drain", "auto"));
        return pool;
    }

    private Optional<Pending> evict(String pod) {
        return guard.review(new EvictionRequest(namespace.name(), pod, null));
    }

    private void aMinutePasses() {
        String name = "dbops-evictions-"
                + namespace.get(StatefulSet.class, "db").getMetadata().getUid();
        String earlier = Instant.now().minusSeconds(60).toString();
        namespace.edit(
                Lease.class,
                name,
                lease -> lease.getMetadata()
                        .getAnnotations()
                        .compute(
                                "dbops.dev/evictions",
                                (key, json) -> json.replaceAll("\\d{4}-\\d\\d-\\d\\dT[^\"]+", earlier)));
    }
}
