package dev.dbops.engine.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.engine.FakeContainer;
import dev.dbops.engine.Scripts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandoverScriptTest {
    private static final String HOLD = "primary CLIENT PAUSE 4000 WRITE";
    private static final String RELEASE = "primary CLIENT UNPAUSE";
    private static final String FAILOVER = "watcher SENTINEL FAILOVER cache";
    private static final String DEMOTE = "primary REPLICAOF candidate.db 6380";
    private static final String LOCK = "dev/shm/dbops-handover";

    /** The clock moves one second for each sleep and at no other time. Only the renewal of the hold really sleeps. */
    private static final String GIVEN = """
            primary=primary candidate=candidate followers=other watcher=watcher port=6379 watcher_port=26379
            master=cache candidate_id=63 priority=1 hold=4000 settle=${SETTLE:-0}
            export SCRIPT=$$
            sleep() {
              [ "$1" != 1.000 ] || exec sleep 0.05
              read -r time _ <proc/uptime && echo "$((${time%.*} + 1)).08 0" >proc/uptime
            }
            """;

    private FakeContainer container;
    private FakeRedis redis;

    @BeforeEach
    void create(@TempDir Path root) {
        container = new FakeContainer(root);
        redis = new FakeRedis(container);
        container.write("proc/uptime", "100.08 0\n");
        container.write("dev/shm/present", "");
    }

    @Test
    void itHoldsComparesFailsOverDemotesAndOnlyThenReleases() {
        assertThat(handOver()).isEqualTo("moved");

        assertThat(redis.calls())
                .containsSubsequence(
                        "watcher SENTINEL DEBUG INFO-PERIOD 1000",
                        "watcher SENTINEL DEBUG INFO-PERIOD 10000",
                        HOLD,
                        "primary INFO replication",
                        "candidate INFO replication",
                        FAILOVER,
                        DEMOTE,
                        "other REPLICAOF candidate.db 6380",
                        "primary CLIENT KILL TYPE normal",
                        "primary CLIENT KILL TYPE pubsub",
                        RELEASE,
                        "primary CONFIG REWRITE")
                .containsOnlyOnce(FAILOVER, RELEASE);
        assertReleased();
        assertThat(container.root.resolve(LOCK)).doesNotExist();
    }

    @Test
    void anOperatorThatPointsTheNewPrimaryBackIsOutlastedWhileNobodyWrites() {
        container.env.put("SETTLE", "2000");
        redis.when(DEMOTE, "[ ! -e struck ]", ": >struck; rm leads-primary leads-candidate; echo OK");

        assertThat(handOver()).isEqualTo("moved");

        assertThat(redis.calls())
                .containsSubsequence(
                        FAILOVER,
                        "candidate CLIENT PAUSE 4000 WRITE",
                        DEMOTE,
                        "candidate REPLICAOF NO ONE",
                        DEMOTE,
                        "candidate CLIENT UNPAUSE",
                        RELEASE)
                .containsOnlyOnce("candidate CLIENT UNPAUSE");
    }

    @Test
    void anOperatorThatNeverLetsGoEndsIt() {
        container.env.put("SETTLE", "2000");
        redis.on(DEMOTE, "rm -f leads-primary leads-candidate; echo OK");

        assertThat(handOver()).startsWith("failed: an operator keeps changing");
    }

    @Test
    void aSecondRunChangesNothing() {
        handOver();
        container.write("calls", "");

        assertThat(handOver()).isEqualTo("moved");
        assertThat(redis.calls()).allMatch(call -> call.matches(".* (ROLE|INFO replication)"));
    }

    @Test
    void eachServerGetsItsOwnPassword() {
        container.env.put("REDIS_PASSWORD", "one");
        container.env.put("SENTINEL_PASSWORD", "two");
        redis.when("watcher *", "[ \"$REDISCLI_AUTH\" != two ]", "echo NOAUTH");
        redis.when("[pco]*", "[ \"$REDISCLI_AUTH\" != one ]", "echo NOAUTH");

        assertThat(handOver()).isEqualTo("moved");
    }

    @ParameterizedTest
    @ValueSource(strings = {"primary", "watcher"})
    void withNoLoginItSaysSo(String host) {
        redis.on(host + " *", "echo NOAUTH");

        assertThat(handOver()).startsWith("no-login: ").contains("accepts no password");
        assertThat(redis.calls()).allMatch(call -> call.endsWith(" ROLE"));
    }

    @Test
    void aSentinelThatForgotTheMasterStopsIt() {
        redis.on("* GET-MASTER-ADDR-BY-NAME *", "echo");

        failsBeforeHolding("no longer monitors cache");
    }

    @ParameterizedTest
    @ValueSource(strings = {"replica candidate 100", "replica candidate 1 s_down,slave", "replica other"})
    void aCandidateThatTheSentinelWouldNotChooseStopsIt(String replicas) {
        redis.on("* SENTINEL REPLICAS *", replicas);

        failsBeforeHolding("does not see the candidate");
        assertThat(redis.calls()).last().isEqualTo("watcher SENTINEL DEBUG INFO-PERIOD 10000");
    }

    @Test
    void aSentinelThatCannotBeHurriedIsWaitedFor() {
        redis.on("* SENTINEL DEBUG*", "echo ERR unknown subcommand");
        redis.when("* SENTINEL REPLICAS *", before(110), "replica candidate 100");

        assertThat(handOver()).isEqualTo("moved");
        assertThat(redis.calls()).noneMatch(call -> call.contains("INFO-PERIOD"));
    }

    @Test
    void aTiltedSentinelStopsIt() {
        redis.on("* INFO sentinel", "echo sentinel_tilt:1");

        failsBeforeHolding("TILT");
    }

    @Test
    void withoutAHoldThereIsNoFailover() {
        redis.on(HOLD, "echo ERR syntax error");

        assertThat(handOver())
                .startsWith("failed: Redis would not pause writes")
                .contains("ERR syntax error");
        assertThat(redis.calls()).doesNotContain(FAILOVER);
    }

    @Test
    void aPrimaryThatFallsSilentIsReleased() {
        redis.when("primary INFO replication", "grep -q PAUSE calls", "true");

        givesUpBeforeFailover("the primary changed or stopped answering");
    }

    @ParameterizedTest
    @ValueSource(strings = {"replication 99", "replication 100 down", "replication 100 up def", "true"})
    void aCandidateWithoutTheLastWritesIsNotPromoted(String answer) {
        redis.on("candidate INFO replication", answer);

        givesUpBeforeFailover("did not deliver the last writes within 2000 ms");
    }

    @Test
    void aCandidateThatCatchesUpInTimeIsPromoted() {
        redis.when("candidate INFO replication", "[ ! -e asked ]", ": >asked; replication 99");

        assertThat(handOver()).isEqualTo("moved");
        assertThat(redis.calls())
                .containsSubsequence("candidate INFO replication", "candidate INFO replication", FAILOVER);
    }

    @Test
    void anAnswerThatComesAsTheHoldLapsesIsNotActedOn() {
        redis.on("candidate INFO replication", "echo '200.00 0' >proc/uptime; replication 100");

        givesUpBeforeFailover("about to expire");
    }

    @Test
    void theHoldIsRenewedWhileTheSentinelTakesItsTime() {
        redis.on(FAILOVER, "until [ $(grep -c PAUSE calls) -ge 3 ]; do sleep 0.05; done; promote candidate");

        assertThat(handOver()).isEqualTo("moved");
        assertReleased();
    }

    @Test
    void aLostConnectionDoesNotStopIt() {
        redis.on(FAILOVER, "kill -HUP $SCRIPT $(cat " + LOCK + "); promote candidate");

        assertThat(handOver()).isEqualTo("moved");
    }

    @Test
    void aRefusedFailoverIsQuotedAndWritesAreReleased() {
        redis.on(FAILOVER, "echo NOGOODSLAVE No suitable replica");

        givesUp("did not fail over (NOGOODSLAVE No suitable replica)");
    }

    @Test
    void aStalledFailoverIsCalledOffBeforeWritesAreReleased() {
        stall();

        givesUp("its failover was cancelled");
        assertThat(redis.calls()).containsSubsequence("watcher SENTINEL RESET cache", RELEASE);
    }

    @Test
    void aPromotionThatStrikesAsItIsCalledOffIsSeenThrough() {
        stall();
        redis.on("* SENTINEL RESET *", "promote candidate; echo 1");

        assertThat(handOver()).isEqualTo("moved");
        assertThat(redis.calls()).containsSubsequence(DEMOTE, RELEASE);
    }

    @Test
    void whenTheSentinelFallsSilentTheScriptPromotes() {
        redis.when("watcher *", "grep -q FAILOVER calls", "true");

        assertThat(handOver()).isEqualTo("moved");
        assertThat(redis.calls()).containsSubsequence("candidate REPLICAOF NO ONE", DEMOTE, RELEASE);
    }

    @Test
    void whenTheCandidateFallsSilentTooThePrimaryStays() {
        redis.when("[wc]*", "grep -q FAILOVER calls", "true");

        givesUp("the candidate could not be promoted");
    }

    @Test
    void anotherReplicaWithTheLastWritesIsFollowed() {
        redis.on(FAILOVER, "promote other");

        assertThat(handOver()).isEqualTo("moved");
        assertThat(redis.calls())
                .containsSubsequence("primary REPLICAOF other.db 6380", RELEASE)
                .noneMatch(call -> call.startsWith("other REPLICAOF"));
    }

    @Test
    void anotherReplicaWithoutTheLastWritesIsAFailure() {
        redis.on(FAILOVER, "promote other");
        redis.on("other INFO replication", "echo second_repl_offset:100");

        assertThat(handOver()).startsWith("failed: the Sentinel promoted other instead of the candidate");
        assertThat(redis.calls()).containsSubsequence("primary REPLICAOF other.db 6380", RELEASE);
    }

    @Test
    void aPromotedCandidateThatCannotBeReachedIsKnownByItsAnnouncedName() {
        redis.when("candidate*", "grep -q FAILOVER calls", "true");

        assertThat(handOver()).isEqualTo("moved");
        assertThat(redis.calls()).containsSubsequence(DEMOTE, RELEASE);
    }

    @Test
    void anotherReplicaThatCannotBeReachedIsFollowedAtItsAnnouncedPort() {
        redis.on(FAILOVER, "promote other");
        redis.on("other*", "true");

        assertThat(handOver()).startsWith("failed: the Sentinel promoted other.db instead of the candidate");
        assertThat(redis.calls()).containsSubsequence("primary REPLICAOF other.db 6380", RELEASE);
    }

    @Test
    void anOldPrimaryThatWillNotFollowIsNotReleased() {
        redis.on("primary REPLICAOF *", "echo ERR");

        assertThat(handOver()).startsWith("failed: ").contains("would not follow");
        assertThat(redis.calls()).doesNotContain(RELEASE);
    }

    @Test
    void clientsAreCutOffOnlyOnceTheSentinelNamesTheNewPrimary() {
        redis.on(FAILOVER, ": >leads-candidate");
        redis.when("* GET-MASTER-*", "[ ! -e leads-primary ]", "echo $(cat announced).db 6380; promote candidate");

        assertThat(handOver()).isEqualTo("moved");
        String ask = "watcher SENTINEL GET-MASTER-ADDR-BY-NAME cache";
        assertThat(redis.calls()).containsSubsequence(DEMOTE, ask, ask, "primary CLIENT KILL TYPE normal");
    }

    @Test
    void aHandoverInProgressIsLeftAlone() {
        container.replace("\"/proc/$(", "\"proc/$(");
        container.process(7, List.of("sh", "-s", "dbops-handover"));
        container.write(LOCK, "7\n");

        failsBeforeHolding("another switchover holds");
        assertThat(container.read(LOCK)).isEqualTo("7\n");
    }

    @Test
    void theLockOfADeadHandoverIsTaken() {
        container.write(LOCK, "0\n");

        assertThat(handOver()).isEqualTo("moved");
    }

    @Test
    void withoutSharedMemoryTheLockGoesInTheTemporaryFolder() {
        container.replace("/dev/shm", container.root + "/absent");
        container.env.put("TMPDIR", container.root.toString());
        redis.when(FAILOVER, "[ ! -e dbops-handover ]", "echo unlocked");

        assertThat(handOver()).isEqualTo("moved");
    }

    private String handOver() {
        String text = GIVEN + Scripts.read(RedisCli.class, "handover.sh");
        return redis.cli()
                .run(container.state(), FakeContainer.POD, "handover", text, Duration.ofMinutes(1))
                .output()
                .strip();
    }

    private static String before(int second) {
        return "[ $(sed 's/[.].*//' proc/uptime) -lt " + second + " ]";
    }

    private void stall() {
        redis.on(FAILOVER, "echo OK");
        redis.on("* SENTINEL MASTER *", "echo master,failover_in_progress");
    }

    private void failsBeforeHolding(String why) {
        assertThat(handOver()).startsWith("failed: ").contains(why);
        assertThat(redis.calls()).doesNotContain(HOLD, FAILOVER, RELEASE);
    }

    private void givesUpBeforeFailover(String why) {
        givesUp(why);
        assertThat(redis.calls()).doesNotContain(FAILOVER);
    }

    private void givesUp(String why) {
        assertThat(handOver()).startsWith("failed: ").contains(why);
        assertThat(redis.calls()).noneMatch(call -> call.contains("REPLICAOF"));
        assertReleased();
    }

    private void assertReleased() {
        assertThat(redis.calls())
                .filteredOn(call -> call.contains("PAUSE"))
                .startsWith(HOLD)
                .endsWith(RELEASE);
    }
}
