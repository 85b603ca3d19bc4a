package dev.dbops.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.failure.Failures;
import dev.dbops.operation.OperationStatus;
import dev.dbops.sandbox.api.Kind;
import dev.dbops.sandbox.api.Rejection;
import dev.dbops.sandbox.api.Reply;
import dev.dbops.sandbox.cluster.Manifests;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A failure gives its cause, and then the next step, once. */
class FailureMessageTest extends SimulatedTest {
    @BeforeEach
    void database() {
        namespace.create(Manifests.cluster("db", 3));
    }

    @Test
    void theFailingMembersOwnErrorComesBeforeTheAdviceAndWithoutRows() {
        logs(Map.of("db-2", """
                FATAL:  could not open file "global/pg_control": Permission denied
                LOG:  duration: 900 ms  statement: insert into cards values ('4111111111111111')
                """, "db-1", "PANIC:  could not locate a valid checkpoint record"));
        namespace.hold("db-2");

        OperationStatus status = failAtMemberTimeout("restart db");

        assertThat(Failures.cause(status.message()))
                .contains("The log of db-2 says: could not open file \"global/pg_control\": Permission denied");
        assertThat(status.message()).containsOnlyOnce(Failures.NEXT).doesNotContain("checkpoint");
        assertThat(SANDBOX.temporal()
                        .client()
                        .fetchHistory(status.id())
                        .getHistory()
                        .toString())
                .doesNotContain("4111111111111111");
    }

    @Test
    void aMemberThatLogsToAFileIsNotQuotedForAHarmlessLine() {
        logs(Map.of("db-2", "LOG:  redirecting log output to logging collector process"));
        namespace.hold("db-2");

        assertThat(failAtMemberTimeout("restart db").message())
                .contains("kubectl logs -n " + namespace.name() + " db-2", "log file")
                .doesNotContain("The log of", "redirecting");
    }

    @Test
    void theCommandLinePrintsAFailureOnce() {
        namespace.hold("db-2");
        Given.instantControllers(namespace);
        String id = namespace.name();
        String cause = "for db-2 to come back";

        Outcome failed = SANDBOX.dbops("restart", "db", "-n", id, "--id", id, "--member-timeout", "1s");

        assertThat(failed.out()).contains("Failed").doesNotContain(cause);
        assertThat(failed.err()).containsOnlyOnce(cause);
        assertThat(SANDBOX.dbops("status", id).out()).containsOnlyOnce(cause);
        assertThat(SANDBOX.dbops("watch", id).out()).containsOnlyOnce(cause);
    }

    @Test
    void theBudgetThatForbidsAnEvictionIsNamed() {
        budget("others", "web");
        budget("strict", "db");

        assertThat(failAtMemberTimeout("restart db").message())
                .contains("forbids evicting db-2 (strict, which needs 3 healthy pods and has 3)");
    }

    @Test
    void twoBudgetsOnAPodFailAtOnceEvenIfTheyCannotBeListed() {
        Given.forbidden(namespace, call -> call.kind() == Kind.DISRUPTION_BUDGET);
        namespace.intercept((call, api) -> {
            if (call.evicts("db-2")) {
                throw new Rejection(
                        500,
                        "",
                        "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.");
            }
            return api.get();
        });

        assertThat(fail("restart db").message())
                .startsWith("db-2 is covered by more than one PodDisruptionBudget")
                .contains("kubectl get pdb");
        assertThat(namespace.chronicle().departed()).isEmpty();
    }

    private void logs(Map<String, String> byPod) {
        namespace.intercept((call, api) ->
                call.subresource().equals("log") ? Reply.ok(byPod.getOrDefault(call.name(), "")) : api.get());
    }

    private void budget(String name, String app) {
        namespace.create(new PodDisruptionBudgetBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .withNewSpec()
                .withNewSelector()
                .addToMatchLabels("app", app)
                .endSelector()
                .endSpec()
                .withNewStatus()
                .withDisruptionsAllowed(0)
                .withDesiredHealthy(3)
                .withCurrentHealthy(3)
                .endStatus()
                .build());
    }
}
