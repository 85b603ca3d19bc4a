package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.api.Rejection;
import dev.dbops.sandbox.cluster.Chronicle;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetUpdateStrategy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RestartTest extends SimulatedTest {
    RestartTest() {
        namespace.create(Manifests.cluster("db", 3));
    }

    @Test
    void replicasGoFirstAndThePrimaryLastAfterOneSwitchoverAndTheTemplateIsLeftAlone() {
        namespace.promote("db-2");

        succeed("restart db");

        assertThat(namespace.chronicle().departed()).containsExactly("db-1", "db-0", "db-2");
        assertThat(namespace.chronicle().departures())
                .noneMatch(departure -> departure.wasPrimary() || departure.othersDown() > 0);
        assertThat(namespace.chronicle().promoted()).containsExactly("db-2", "db-0");
        assertThat(changes()).noneMatch(call -> call.writes(Kind.STATEFUL_SET));
    }

    @Test
    void aMemberThatIsAlreadyDownGoesFirst() {
        namespace.makeUnready("db-1");

        succeed("restart db");

        assertThat(namespace.chronicle().departed()).containsExactly("db-1", "db-2", "db-0");
    }

    @Test
    void beforeAllRestartTogetherThePrimaryMovesToTheMemberThatStartsFirst() {
        namespace.promote("db-2");

        succeed("reconfigure db --set cache_size=128 --policy parallel");

        assertThat(namespace.chronicle().departures())
                .filteredOn(departure -> departure.wasPrimary())
                .extracting(departure -> departure.pod())
                .containsExactly("db-0");
    }

    @Test
    void whereABudgetLetsThemGoOnlyInTurnThePrimaryStillHandsOver() {
        namespace.intercept((call, api) -> {
            if (call.subresource().equals("eviction")
                    && namespace.all(Pod.class).stream().filter(Pods::ready).count() < 3) {
                throw new Rejection(429, "TooManyRequests", "the budget allows one pod to be unavailable");
            }
            return api.get();
        });

        succeed("reconfigure db --set cache_size=128 --policy parallel");

        assertThat(namespace.chronicle().departed()).containsExactly("db-1", "db-2", "db-0");
        assertThat(namespace.chronicle().departures()).noneMatch(departure -> departure.wasPrimary());
    }

    @Test
    void aPodWithNoGracePeriodIsGivenOneSoThatItsSuccessorWaitsForIt() {
        namespace.edit(Pod.class, "db-1", pod -> pod.getSpec().setTerminationGracePeriodSeconds(0L));

        succeed("restart db");

        assertThat(changes())
                .filteredOn(call -> call.body().contains("\"gracePeriodSeconds\":30"))
                .singleElement()
                .matches(call -> call.evicts("db-1"));
    }

    @Test
    void noHealthyMemberGoesDownWhileAnotherHasFallenIll() {
        Given.after(namespace, call -> call.evicts("db-1"), () -> namespace.makeUnready("db-2"));

        assertThat(failAtMemberTimeout("restart db").message()).contains("db-2 is not Ready");
        assertThat(namespace.chronicle().departed()).containsExactly("db-2", "db-1");
    }

    @Test
    void aFailoverMeanwhileStillSparesThePrimary() {
        Given.after(namespace, call -> call.evicts("db-2"), () -> namespace.promote("db-1"));

        succeed("restart db");

        assertThat(namespace.chronicle().departures()).hasSize(3).noneMatch(Chronicle.Departure::wasPrimary);
    }

    @Test
    void afterAnOutageOfTheApiServerItResumesAtTheSecondMember() {
        AtomicInteger refusals = new AtomicInteger();
        Given.after(namespace, call -> call.evicts("db-2"), () -> refusals.set(4));
        namespace.intercept((call, api) -> {
            if (call.kind() != Kind.EVENT && refusals.getAndDecrement() > 0) {
                throw new UncheckedIOException(new IOException("connection refused"));
            }
            return api.get();
        });

        succeed("restart db");

        assertThat(namespace.chronicle().departed()).containsExactly("db-2", "db-1", "db-0");
    }

    @Test
    void aMemberStillRecoveringWhenItsTimeIsUpIsNotKilledAgainAndTheNextIsNotTouched() {
        namespace.hold("db-2");

        assertThat(failAtMemberTimeout("restart db").message()).contains("db-2 to come back", "db-2 is not Ready");
        assertThat(namespace.chronicle().departed()).containsExactly("db-2");
    }

    @Test
    void aDisruptionBudgetIsWaitedFor() {
        namespace.create(new PodDisruptionBudgetBuilder()
                .withNewMetadata()
                .withName("db")
                .endMetadata()
                .withNewSpec()
                .withNewSelector()
                .addToMatchLabels("app", "db")
                .endSelector()
                .endSpec()
                .withNewStatus()
                .withDisruptionsAllowed(0)
                .endStatus()
                .build());
        String id = detach("restart db");
        awaitMessage(id, "a PodDisruptionBudget forbids evicting db-2");
        assertThat(namespace.chronicle().departed()).isEmpty();

        namespace.delete(PodDisruptionBudget.class, "db");

        watch(id, 0);
    }

    @Test
    void thePlanSaysThatAnUnappliedRevisionWouldComeIn() {
        namespace.edit(StatefulSet.class, "db", set -> {
            set.getSpec().setUpdateStrategy(new StatefulSetUpdateStrategy(null, "OnDelete"));
            set.getSpec().getTemplate().getSpec().getContainers().get(0).setImage("example/db:2");
        });
        namespace.settle();

        assertThat(succeed("restart db --dry-run").warnings())
                .anyMatch(warning -> warning.contains("unapplied template revision"));
    }
}
