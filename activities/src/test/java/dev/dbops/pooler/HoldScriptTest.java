package dev.dbops.pooler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class HoldScriptTest {
    private static final Duration LONG = Duration.ofMinutes(2);
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final FakePgBouncer bouncer;

    HoldScriptTest(@TempDir Path root) {
        bouncer = new FakePgBouncer(root);
    }

    @Test
    void aPauseIsEndedReadBackAndLeavesNothing() {
        assertThat(hold()).isEqualTo("held");
        assertThat(bouncer.is("paused")).isTrue();

        assertThat(bouncer.pod.release().stall()).isPresent();

        assertThat(bouncer.is("paused")).isFalse();
        assertThat(bouncer.get("commands")).containsSubsequence("PAUSE", "RESUME", "SHOW STATE");
        assertThat(bouncer.leftovers()).isEmpty();
        assertThat(bouncer.get("arguments").lines()).allMatch(call -> call.contains(" -d pgbouncer "));
    }

    @Test
    void aResumeThatDidNotTakeIsReportedAndCanBeRepeated() {
        hold("app");
        bouncer.given("deaf");

        PgBouncer.Output first = bouncer.pod.release();
        assertThat(first.has("paused")).isTrue();
        assertThat(first.stall()).isEmpty();
        assertThat(bouncer.get("server_login_retry")).isEqualTo("15");

        bouncer.noLonger("deaf");
        assertThat(bouncer.pod.release().stall()).isPresent();
        assertThat(bouncer.is("paused-app")).isFalse();
    }

    @Test
    void aReleaseWithNoShowStateIsReadBackAllTheSame() {
        bouncer.given("old", "deaf");
        hold();
        assertThat(bouncer.pod.release().has("paused")).isTrue();

        bouncer.noLonger("deaf");
        assertThat(bouncer.pod.release().stall()).isPresent();
    }

    @Test
    void onePausedAsAWholeThatGetsSigtermIsEndedSoThatItsClientsDoNotHang() {
        for (boolean keepsConsole : List.of(true, false)) {
            if (keepsConsole) {
                hold();
                bouncer.dropServerConnections();
            }
            bouncer.sigterm(keepsConsole);
            bouncer.set("signals", "");

            PgBouncer.Output answer = bouncer.pod.release();

            assertThat(answer.has("closing")).isTrue();
            assertThat(answer.stall()).isEmpty();
            assertThat(bouncer.get("signals")).endsWith("TERM");
        }
    }

    @Test
    void oneThatStillHasATransactionIsNotEnded() {
        hold();
        bouncer.sigterm(false);

        assertThat(bouncer.pod.release().has("closing")).isTrue();
        assertThat(bouncer.get("signals")).doesNotContain("TERM");
    }

    @Test
    void aSharedOneThatGetsSigtermIsNotEnded() {
        hold("app");
        bouncer.dropServerConnections();
        bouncer.sigterm(false);

        assertThat(bouncer.pod.release().has("closing")).isTrue();
        assertThat(bouncer.get("signals")).isEmpty();
    }

    @Test
    void aSharedOneThatKeepsItsConsoleThroughSigtermResumes() {
        hold("app");
        bouncer.sigterm(true);

        assertThat(bouncer.pod.release().stall()).isPresent();
        assertThat(bouncer.is("paused-app")).isFalse();
    }

    @Test
    void oneThatIsShuttingDownAlreadyIsNotPaused() {
        bouncer.sigterm(false);

        assertThat(hold()).isEqualTo("closing");
        assertThat(bouncer.is("paused")).isFalse();
    }

    @Test
    void oneThatHasExitedOrStartedAgainIsReportedAndNotResumed() {
        hold();
        bouncer.startedAt(200);
        assertThat(bouncer.pod.release().has("absent")).isTrue();
        assertThat(bouncer.get("commands")).doesNotContain("RESUME");

        bouncer.exit();
        assertThat(bouncer.pod.release().has("absent")).isTrue();
    }

    @Test
    void minPoolSizeIsOffWhileADatabaseIsPausedByName() {
        bouncer.set("min_pool_size", "3");

        hold("app");
        assertThat(bouncer.get("min_pool_size")).isEqualTo("0");
        assertThat(bouncer.is("paused") || bouncer.is("paused-other")).isFalse();

        bouncer.pod.release();
        assertThat(bouncer.get("min_pool_size")).isEqualTo("3");
    }

    @Test
    void aSettingThatSomeoneChangedInTheHoldStays() {
        bouncer.set("min_pool_size", "3");
        hold("app");
        bouncer.set("min_pool_size", "7");

        bouncer.pod.release();

        assertThat(bouncer.get("min_pool_size")).isEqualTo("7");
    }

    @Test
    void aServerLoginUnderWayIsWaitedForAndAFailedOneIsRepeatedAtOnce() {
        bouncer.given("login");

        hold();
        bouncer.pod.release();

        assertThat(bouncer.is("login-broken")).isFalse();
        assertThat(bouncer.get("retry-at-resume")).isEqualTo("0.01");
        assertThat(bouncer.get("server_login_retry")).isEqualTo("15");
    }

    @Test
    void anOpenTransactionIsNamedAndEndsThePause() {
        bouncer.given("transaction");

        PgBouncer.Output answer =
                bouncer.pod.pause(LONG, SECOND.multipliedBy(3), List.of(FakePgBouncer.SERVER), List.of());

        assertThat(answer.value("outcome")).contains("blocked");
        assertThat(answer.rows("blocker", 4)).containsExactly(List.of("app", "ann", "10.0.0.2", "report"));
        assertThat(bouncer.is("paused")).isFalse();
        assertThat(bouncer.leftovers()).isEmpty();
    }

    @Test
    void aPauseThatSomeoneElseMadeStays() {
        bouncer.given("paused-app");
        assertThat(hold("app")).isEqualTo("paused");

        bouncer.given("paused");
        bouncer.set("min_pool_size", "3");
        assertThat(hold("other")).isEqualTo("paused");
        assertThat(hold()).isEqualTo("paused");
        bouncer.pod.release();

        assertThat(bouncer.get("commands")).doesNotContain("RESUME");
        assertThat(bouncer.get("min_pool_size")).isEqualTo("3");
    }

    @Test
    void aConsoleThatHasGoneIsNoHoldAndItsWordsAreNotQuoted() {
        bouncer.given("no-console");

        assertThatThrownBy(() -> hold("app")).hasMessage("PgBouncer's console did not answer");
        assertThat(bouncer.get("signals")).isEmpty();
    }

    @Test
    void withNoConsoleSignalsPauseAndResumeButLeaveAnIdleOneAlone() {
        bouncer.given("no-console");

        assertThat(hold()).isEqualTo("held");
        assertThat(bouncer.pod.release().stall()).isPresent();
        assertThat(hold()).isEqualTo("idle");

        assertThat(bouncer.get("signals")).isEqualTo("USR1\nUSR2");
    }

    @Test
    @Timeout(120)
    void aHoldThatNobodyReleasesEndsByItself() {
        bouncer.set("min_pool_size", "3");
        bouncer.pod.pause(SECOND.multipliedBy(3), LONG, List.of(), List.of("app"));

        while (!bouncer.is("retry-at-resume")
                || !bouncer.get("server_login_retry").equals("15")) {
            LockSupport.parkNanos(SECOND.toNanos() / 10);
        }

        assertThat(bouncer.is("paused-app")).isFalse();
        assertThat(bouncer.get("min_pool_size")).isEqualTo("3");
        assertThat(bouncer.pod.release().has("expired")).isTrue();
    }

    private String hold(String... databases) {
        return bouncer.pod
                .pause(LONG, LONG, List.of(FakePgBouncer.SERVER), List.of(databases))
                .value("outcome")
                .orElseThrow();
    }
}
