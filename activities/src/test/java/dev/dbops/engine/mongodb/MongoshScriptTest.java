package dev.dbops.engine.mongodb;

import static dev.dbops.engine.mongodb.FakeMongo.MONGOSH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.PodExec;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.Scripts;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.spi.Rebuilder.Replica;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MongoshScriptTest {
    private FakeMongo mongo;

    @BeforeEach
    void start(@TempDir Path root) {
        mongo = new FakeMongo(root);
    }

    @AfterEach
    void stop() {
        if (mongo != null) {
            mongo.close();
        }
    }

    private List<State> states() {
        return mongo.look().nodes().stream().map(Node::state).toList();
    }

    private void stepDown() {
        new StepDown(mongo.state(), mongo.look(), MONGOSH).inFavourOf(mongo.pods.get(0), mongo.pods.get(1));
    }

    private Survey survey() {
        return new MongoDb(mongo.pods.get(0).getSpec().getContainers().get(0), RoleBlind.byChoice("db"))
                .survey(mongo.state(), null);
    }

    /** Node runs such a call, and the real mongosh does not. */
    @ParameterizedTest
    @CsvSource({"connect", "history", "nextstart", "status", "stepdown", "reconfig", "failover", "settings", "serve"})
    void noMethodIsCalledWithinAnOptionalChain(String script) {
        assertThat(Scripts.read(Mongosh.class, script + ".js")).doesNotContainPattern("\\?\\.[\\w.?]+\\(");
    }

    @Test
    void aKeptMongoshTakesUpAPasswordThatHasJustChanged() {
        mongo.look();
        mongo.container.write("password", "second-password");
        List.of(0, 1, 2).forEach(member -> mongo.accepts(member, "root", "second-password"));

        assertThat(states()).containsExactlyInAnyOrder(State.PRIMARY, State.SECONDARY, State.SECONDARY);
        assertThat(mongo.shells).hasSize(1);
    }

    @Test
    void theOldPasswordStillServesWhileOnlyTheSecretHasChanged() {
        mongo.look();
        mongo.container.write("password", "second-password");

        stepDown();

        assertThat(mongo.commands()).anyMatch(command -> command.contains("replSetStepUp"));
    }

    @Test
    void withNoLoginThatWorksItCannotBeAskedAndNoPositionIsMadeUp() {
        mongo.container.write("password", "wrong");

        assertThat(mongo.look().whyUnsupported())
                .contains("runs a MongoDB that cannot be queried (none of the logins in the container was accepted)");
        assertThat(new MongoDataCheck(MONGOSH).positions(mongo.state(), null)).isEmpty();
    }

    @Test
    void everyCommandHasATimeLimitAndNoRcFileIsLoaded() {
        stepDown();
        new MongoDataCheck(MONGOSH).positions(mongo.state(), null);

        assertThat(mongo.commands()).hasSizeGreaterThan(20).allMatch(command -> command.contains("\"maxTimeMS\":"));
        assertThat(mongo.container.read("started")).contains("--norc").doesNotContain(mongo.container.env.get("HOME"));
    }

    @Test
    void aViewInThePlaceOfTheStartupLogIsNotRun() {
        mongo.pods.subList(1, 3).clear();
        mongo.on(0, "hello", "{'isWritablePrimary': true}");
        mongo.on(0, "local.listCollections", "{'all': [{'name': 'startup_log', 'type': 'view'}]}");
        mongo.on(
                0,
                "admin.listCollections",
                "{'all': [{'name': 'system.version', 'type': 'collection', 'info': {'uuid': 'ab-12'}}]}");

        assertThat(new MongoDataCheck(MONGOSH).positions(mongo.state(), null))
                .containsExactly(new DataPosition("db-0", "ab12", Map.of("start", "0")));
        assertThat(mongo.commands()).noneMatch(command -> command.contains("\"find\""));
    }

    @Test
    void neitherADocumentNorAPasswordIsQuoted() {
        mongo.on(
                1,
                "replSetGetStatus",
                "{'code': 11000, 'errmsg': 'E11000 duplicate key error dup key: { email: ana@example.com }'}");
        mongo.pods.get(2).getStatus().setPodIP("192.0.2.99");

        assertThat(mongo.look().state().members().toString())
                .contains("E11000 duplicate key error", "ECONNREFUSED")
                .doesNotContain("ana@example.com", "first-password");
    }

    @ParameterizedTest
    @CsvSource({"262, true", "24, true", "13, true", "117, false", "10107, false"})
    void aPrimarysDefiniteRefusalEndsTheHandoverAndTheRivalIsThawed(int code, boolean definite) {
        mongo.on(0, "replSetStepDown", "{'code': %d, 'errmsg': 'no'}".formatted(code));

        assertThatThrownBy(this::stepDown)
                .isInstanceOf(definite ? PermanentFailure.class : Mongosh.CommandFailure.class)
                .hasMessageContaining("error " + code);
        assertThat(mongo.commands()).last().asString().startsWith(FakeMongo.address(2) + " {\"replSetFreeze\":0");
    }

    @Test
    void mongoshIsNotStartedWhereTheMemoryLimitLeavesNoRoom() {
        List.of(0, 1, 2).forEach(member -> mongo.limit(member, "500M"));
        mongo.serverHolds(300);

        assertThat(mongo.look().whyUnsupported())
                .hasValueSatisfying(why -> assertThat(why).contains("leaves 176 MiB beside the server"));
        assertThat(mongo.container.read("started")).isEmpty();
    }

    @Test
    void aMemberWithRoomAsksForThoseWithout() {
        mongo.limit(2, "500M");
        mongo.limit(1, "2Gi");
        mongo.serverHolds(300);

        assertThat(states()).contains(State.PRIMARY).hasSize(3);
        assertThat(mongo.shells).containsExactly("db-2", "db-1");
    }

    @Test
    void aKeptMongoshGivesWayToAServerThatGrows() {
        mongo.limit(2, "1Gi");
        mongo.look();

        mongo.serverHolds(1000);
        mongo.awaitEnd();

        assertThat(mongo.container.read("errors")).contains("came close to its memory limit");
    }

    @Test
    void theInMemoryEngineIsNotCountedAsSaved() {
        mongo.on(1, "getCmdLineOpts", "{'parsed': {'storage': {'engine': 'inMemory'}}}");

        assertThat(survey().unsaved().get("db-1")).contains("in memory only");
    }

    @Test
    void aMongosHoldsNothing() {
        List.of(0, 1, 2).forEach(member -> mongo.on(member, "hello", "{'msg': 'isdbgrid'}"));

        assertThat(survey()).isEqualTo(Survey.STATELESS);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "running|false",
                "run\\nning|false",
                "- coming\\n- running|false",
                "[coming, running]|false",
                "coming|true"
            })
    void aKeyFileThatThePrimaryWouldRejectIsAHazard(String file, boolean rejected) {
        mongo.on(0, "getCmdLineOpts", "{'parsed': {'security': {'keyFile': '/key'}}}");
        mongo.accepts(0, "__system", "running");
        mongo.container.write("key", file.replace("\\n", "\n"));

        assertThat(new NextStart(mongo.state(), mongo.look(), MONGOSH)
                        .changedKey()
                        .isPresent())
                .isEqualTo(rejected);
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.10:27017, true",
        "192-0-2-10.test.pod.cluster.local:27017, true",
        "192.0.2.100:27017, false",
        "db-0.db:27017, false"
    })
    void aHostThatGoesWithThePodIsAHazard(String host, boolean fleeting) {
        mongo.on(
                0,
                "replSetGetConfig",
                "{'config': {'members': [{'host': '%s', 'votes': 1, 'priority': 1}]}}".formatted(host));
        mongo.on(
                0,
                "replSetGetStatus",
                "{'members': [{'name': '%s', 'self': true, 'health': 1, 'stateStr': 'PRIMARY'}]}".formatted(host));

        assertThat(new NextStart(mongo.state(), mongo.look(), MONGOSH).hazards())
                .allMatch(each -> each.member().equals("db-0") && each.hazard().is(HazardCode.BLOCKS_WRITES))
                .hasSize(fleeting ? 1 : 0);
    }

    @Test
    void aTemplateWhoseFlagsMoveTheDataIsALoss() {
        mongo.container.install("mongod", "printf 'replication:\\n  replSet: db\\nstorage:\\n  dbPath: %s\\n' \"$2\"");
        mongo.pods.set(
                0,
                new PodBuilder(mongo.pods.get(0))
                        .editSpec()
                        .editFirstContainer()
                        .withCommand("mongod", "--dbpath", "/elsewhere")
                        .endContainer()
                        .endSpec()
                        .build()); // its spec is also the template

        assertThat(survey().hazards(Survey.Event.NEXT_START, List.of("db-1")))
                .singleElement()
                .satisfies(hazard -> assertThat(hazard.explain())
                        .startsWith("data-loss: db-1 would start with a different storage.dbPath"));
    }

    @Test
    void aMemberThatIsMarkedAsHungIsNotRebuiltWhileItHoldsItsFiles() {
        mongo.pods.get(1).getStatus().setPodIP("192.0.2.99");
        mongo.pods.get(1).getMetadata().setAnnotations(Map.of("dbops.dev/hung", "true"));

        assertThat(new Resync(MONGOSH, state -> mongo.look())
                        .obstacle(new Replica(mongo.state(), null, mongo.pods.get(1), mongo.pods.get(0), "")))
                .hasValueSatisfying(why -> assertThat(why.reason()).contains("dbops restart --member db-1"));
    }

    @Test
    void aFreshLoginAndAWriteAreTriedWhateverConnectionIsKept() {
        MongoSettings program = new MongoSettings(MONGOSH);
        PodExec primary = new PodExec(mongo.state(), mongo.pods.get(0), "db", List.of(), null);
        mongo.look();
        assertThat(program.tryLoginAndWrite(primary)).isEmpty();

        mongo.on(0, "delete", "{'writeErrors': [{'code': 371, 'errmsg': 'User writes blocked'}]}");
        assertThat(program.tryLoginAndWrite(primary))
                .contains(AccessFailure.ofWrite("MongoDB says: User writes blocked (error 371)"));

        mongo.accepts(0, "root", "another");
        assertThat(program.tryLoginAndWrite(primary)).map(AccessFailure::kind).contains(AccessFailure.Kind.LOGIN);
    }
}
