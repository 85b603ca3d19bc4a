package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClustersTest extends SimulatedTest {
    @Test
    void listsDatabasesWithTheirHealthAndLeavesOtherDeploymentsOut() {
        namespace
                .create(Manifests.cluster("db", 2))
                .create(Manifests.cluster("idle", 0))
                .create(Manifests.proxy("web", "web", 1));

        Outcome all = SANDBOX.dbops("clusters", "-n", namespace.name());

        assertThat(all.exit()).isZero();
        assertThat(all.out().lines().skip(1).map(line -> line.replaceAll(" +", " ")))
                .containsExactly(
                        namespace.name() + " db Workloads profile 1 2/2 db-0 - - - - - not checked",
                        namespace.name() + " idle Workloads profile 1 0/0 - - - - - - stopped");
        assertThat(dbops("clusters --unhealthy").exit()).isZero();
        assertThat(names(dbops("clusters -l app.kubernetes.io/instance=web"))).containsExactly("web");
        assertThat(namespace.writes()).isEmpty();
    }

    @Test
    void anUnwellMemberAndTheRunningOperationAreNamed() {
        namespace.create(Manifests.cluster("db", 3)).create(Manifests.cluster("well", 1));
        namespace.hold("db-2");
        String id = detach("restart db");
        awaitMessage(id, "restart db-2");
        await(() -> !namespace.chronicle().departed().isEmpty());

        Outcome unwell = dbops("clusters --unhealthy");

        assertThat(unwell.exit()).isEqualTo(1);
        assertThat(names(unwell)).containsExactly("db");
        assertThat(unwell.json().at("/items/0/problem").asText()).startsWith("db-2 ");
        assertThat(unwell.json().at("/items/0/queue/0").asText()).isEqualTo(id);
        namespace.release("db-2");
        watch(id, 0);
    }

    @Test
    void aClusterThatIsForbiddenOrHangsIsARowThatSaysSo() {
        Stream.of("a-forbidden", "b-hanging", "c-well").forEach(name -> namespace.create(Manifests.cluster(name, 1)));
        namespace.makeUnready("b-hanging-0");
        Given.forbidden(namespace, call -> call.name().equals("dbops-queue-a-forbidden"));
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        namespace.intercept((call, api) -> {
            if (call.name().equals("dbops-queue-b-hanging")) {
                over.join();
            }
            return api.get();
        });

        Outcome all = dbops("clusters");
        over.complete(true);

        assertThat(all.json().path("items").findValuesAsText("healthy")).containsOnly("false");
        assertThat(all.json().at("/items/2").hasNonNull("problem"))
                .as("of one that is Ready, and not checked")
                .isFalse();
        assertThat(all.json().at("/items/0/problem").asText()).contains("could not be read", "forbidden");
        assertThat(all.json().at("/items/1/problem").asText())
                .isEqualTo("could not be read: no answer within 30s; b-hanging-0 is not Ready");
    }

    @Test
    void manyClustersComeInPagesWithNoneMissedAndFewSearches() {
        List<String> names = IntStream.range(0, 300)
                .mapToObj(index -> "db%03d-%s".formatted(index, "x".repeat(240)))
                .toList();
        namespace.create(names.stream().map(ClustersTest::unlabelled).toArray(HasMetadata[]::new));
        AtomicInteger searches = new AtomicInteger();
        namespace.intercept((call, api) -> {
            searches.addAndGet(call.kind() == Kind.STATEFUL_SET && call.name().isEmpty() ? 1 : 0);
            return api.get();
        });

        assertThat(names(dbops("clusters"))).isEqualTo(names);
        assertThat(searches)
                .as("three for the first page, and none for the second")
                .hasValue(3);
    }

    @Test
    void describeShowsWhatEachPodRuns() {
        namespace.create(Manifests.cluster("db", 1));
        Given.deployed(namespace, "registry:5000/db:2@sha256:abc");

        JsonNode db = dbops("describe db").json().at("/components/0");

        assertThat(db.path("version").asText()).isEqualTo("2");
        assertThat(db.at("/members/0/image").asText()).isEqualTo("example/db:1");
    }

    @Test
    void badInputIsRefused() {
        assertThat(refuse("clusters -A")).contains("either -n or -A");
        assertThat(refuse("clusters -l =")).contains("not a label selector");
    }

    private static StatefulSet unlabelled(String name) {
        StatefulSet set = Manifests.database("any", name, 0);
        set.getMetadata().getLabels().remove("app.kubernetes.io/instance");
        return set;
    }

    private static List<String> names(Outcome listed) {
        return listed.json().path("items").findValuesAsText("cluster");
    }
}
