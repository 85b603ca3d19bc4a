package dev.dbops.starter.manifest;

import static dev.dbops.starter.manifest.Reading.NEW;
import static dev.dbops.starter.manifest.Reading.OLD;
import static dev.dbops.starter.manifest.Reading.document;
import static dev.dbops.starter.manifest.Reading.problem;
import static dev.dbops.starter.manifest.Reading.read;
import static dev.dbops.starter.manifest.Reading.requests;
import static dev.dbops.starter.manifest.Reading.tasks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dbops.expand.ExpandRequest;
import dev.dbops.expose.ExposeRequest;
import dev.dbops.expose.Exposure;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.rebuild.RebuildRequest;
import dev.dbops.reconfigure.FileChange;
import dev.dbops.reconfigure.Policy;
import dev.dbops.reconfigure.ReconfigureRequest;
import dev.dbops.scale.ScaleRequest;
import dev.dbops.stop.StopRequest;
import dev.dbops.switchover.SwitchoverRequest;
import dev.dbops.template.UpgradeRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpsRequestTest {
    private static final Target DB = Target.of("team", "shop", "db");
    private static final Options PLAIN = Options.DEFAULT.withWaitForState(Duration.ofSeconds(10));

    @Test
    void instanceNameIsTheNewPrimaryInOneApiAndThePresentOneInTheOther() {
        String spec = "type: Switchover, switchover: [{componentName: db, instanceName: shop-db-1}]";
        assertThat(requests(OLD, spec))
                .containsExactly(new SwitchoverRequest(DB, PLAIN, List.of("shop-db-1"), null, List.of()));
        assertThat(requests(NEW, spec))
                .containsExactly(new SwitchoverRequest(DB, PLAIN, List.of(), null, List.of("shop-db-1")));
        assertThat(requests(OLD, "type: Switchover, switchover: [{componentObjectName: shop-db, instanceName: '*'}]"))
                .containsExactly(new SwitchoverRequest(DB, PLAIN, List.of(), null, List.of()));
        assertThat(requests(NEW, spec.replace("}", ", candidateName: shop-db-2}")))
                .containsExactly(new SwitchoverRequest(DB, PLAIN, List.of("shop-db-2"), null, List.of("shop-db-1")));
    }

    @Test
    void eachInstanceGetsARebuildOfItsOwn() {
        String spec =
                "type: RebuildInstance, rebuildFrom: [{componentName: db, inPlace: true, instances: [{name: a}, {name: b}]}]";

        assertThat(requests(NEW, spec))
                .containsExactly(new RebuildRequest(DB, PLAIN, "a"), new RebuildRequest(DB, PLAIN, "b"));
    }

    @Test
    void scalingIsAbsoluteOrRelative() {
        assertThat(requests(OLD, "type: HorizontalScaling, horizontalScaling: [{componentName: db, replicas: 3}]"))
                .containsExactly(ScaleRequest.of(DB, PLAIN, 3, null));
        assertThat(
                        requests(
                                NEW,
                                "type: HorizontalScaling, horizontalScaling: [{componentName: db, scaleIn: {replicaChanges: 2}}]"))
                .containsExactly(ScaleRequest.of(DB, PLAIN, null, -2));
    }

    @Test
    void namedInstancesCountAmongTheChangesAndMembersComeBeforeAnyLeave() {
        String in =
                "type: HorizontalScaling, horizontalScaling: [{componentName: db, scaleIn: {onlineInstancesToOffline: [shop-db-1]%s}%s}]";
        ScaleRequest named = new ScaleRequest(DB, PLAIN, null, null, List.of("shop-db-1"), List.of());

        assertThat(requests(NEW, in.formatted("", ""))).containsExactly(named);
        assertThat(requests(NEW, in.formatted(", replicaChanges: 1", ""))).containsExactly(named);
        assertThat(requests(NEW, in.formatted(", replicaChanges: 3", "")))
                .containsExactly(named, ScaleRequest.of(DB, PLAIN, null, -2));
        assertThat(requests(
                        NEW,
                        in.formatted("", ", scaleOut: {replicaChanges: 2, offlineInstancesToOnline: [shop-db-0]}")))
                .containsExactly(
                        new ScaleRequest(DB, PLAIN, null, null, List.of(), List.of("shop-db-0")),
                        ScaleRequest.of(DB, PLAIN, null, 1),
                        named);
    }

    @Test
    void anExposeAddsOrRemovesAndWithoutASwitchReplacesTheList() {
        String spec =
                "type: Expose, expose: [{componentName: db, %s services: [{name: vpc, serviceType: LoadBalancer}]}]";
        List<Exposure> vpc = List.of(Exposure.of("vpc", "LoadBalancer"));

        assertThat(requests(NEW, spec.formatted("switch: Enable,")))
                .containsExactly(new ExposeRequest(DB, PLAIN, vpc, List.of(), false));
        assertThat(requests(OLD, spec.formatted("switch: Disable,")))
                .containsExactly(new ExposeRequest(DB, PLAIN, List.of(), List.of("vpc"), false));
        assertThat(requests(OLD, spec.formatted("")))
                .containsExactly(new ExposeRequest(DB, PLAIN, vpc, List.of(), true));
    }

    @Test
    void aLeftoverSectionIsIgnoredWithANoteThatSaysWhatWillHappen() {
        Manifests manifests = read(document(NEW, "type: Stop, restart: [{componentName: db}]"));

        assertThat(tasks(manifests))
                .containsExactly(new OperationTask("team/op", new StopRequest(Target.of("team", "shop"), PLAIN), true));
        assertThat(manifests.entries().get(0).manifest().notes())
                .containsExactly(
                        "spec.restart is ignored, as in KubeBlocks: the type is Stop, so this will stop every component of shop");
    }

    @Test
    void forceWaitsLongerForAPhaseAndAcceptsNoHazard() {
        String forced = "type: Stop, force: true";

        assertThat(requests(NEW, forced).get(0).options()).isEqualTo(Options.DEFAULT);
        assertThat(read(document(NEW, forced)).entries().get(0).manifest().notes())
                .singleElement()
                .asString()
                .contains("keeps its place in the queue", "dbops.dev/accept");
    }

    @Test
    void parametersKeepTheirSpellingAndOneWithoutAValueIsRemoved() {
        String parameters = "parameters: [{key: a, value: ON}, {key: b, value: 0600}, {key: c, value: ''}, {key: d}]";
        Map<String, String> set = Map.of("a", "ON", "b", "0600", "c", "");
        assertThat(requests(NEW, "type: Reconfiguring, reconfigures: [{componentName: db, " + parameters + "}]"))
                .containsExactly(new ReconfigureRequest(
                        DB,
                        PLAIN,
                        List.of(new FileChange("db", null, null, set, List.of("d"), Map.of(), null)),
                        null,
                        null));
        String two = "{name: one, policy: autoReload, keys: [{key: my.cnf, " + parameters
                + "}]}, {name: two, keys: [{key: x, fileContent: y}]}";
        assertThat(requests(
                        OLD, "type: Reconfiguring, reconfigure: {componentName: db, configurations: [" + two + "]}"))
                .containsExactly(new ReconfigureRequest(
                        DB,
                        PLAIN,
                        List.of(
                                new FileChange("db", "one", "my.cnf", set, List.of("d"), Map.of(), null),
                                new FileChange("db", "two", "x", Map.of(), List.of(), Map.of(), "y")),
                        Policy.AUTO,
                        null));
    }

    @Test
    void anUnquotedVersionKeepsItsDigits() {
        assertThat(requests(NEW, "type: Upgrade, upgrade: {components: [{componentName: db, serviceVersion: 14.10}]}"))
                .containsExactly(new UpgradeRequest(DB, PLAIN, null, null, "14.10"));
    }

    @Test
    void deadlinesAndTimeoutsAreHonoured() {
        assertThat(requests(OLD, "type: Stop, ttlSecondsBeforeAbort: 40")
                        .get(0)
                        .options()
                        .waitForState())
                .hasSeconds(40);
        Options options = requests(NEW, "type: Stop, preConditionDeadlineSeconds: 5, timeoutSeconds: 90")
                .get(0)
                .options();
        assertThat(options.waitForState()).hasSeconds(5);
        assertThat(options.timeout()).hasSeconds(90);
    }

    @Test
    void eachVolumeIsAnOperationWithAnIdOfItsOwn() {
        String spec =
                "type: VolumeExpansion, volumeExpansion: [{componentName: db, volumeClaimTemplates: [{name: a, storage: 2Gi}, {name: b, storage: 3Gi}]}]";
        assertThat(tasks(read(document(NEW, spec))))
                .containsExactly(
                        new OperationTask("team/op", new ExpandRequest(DB, PLAIN, "2Gi", "a"), true),
                        new OperationTask("team/op/2", new ExpandRequest(DB, PLAIN, "3Gi", "b"), true));
    }

    @Test
    void aGeneratedNameRunsEveryTime() {
        String text = document(NEW, "type: Stop").replace("name: op", "generateName: op-");
        assertThat(tasks(read(text)).get(0).id())
                .startsWith("team/op-")
                .isNotEqualTo(tasks(read(text)).get(0).id());
    }

    @Test
    void aFinishedRequestIsSkippedWhateverItsType() {
        Manifests manifests = read(document(NEW, "type: Backup") + "status: {phase: Succeed}");
        assertThat(tasks(manifests)).isEmpty();
        assertThat(manifests.entries().get(0).manifest().notes())
                .containsExactly("skipped: its status.phase is Succeed");
    }

    @Test
    void twoRequestsWithOneNameClash() {
        assertThat(read(document(NEW, "type: Stop") + "---\n" + document(NEW, "type: Start"))
                        .clashes())
                .hasSize(1);
        assertThat(read(document(NEW, "type: Stop") + "---\n" + document(OLD, "type: Stop"))
                        .clashes())
                .isEmpty();
    }

    @Test
    void aMisspeltNamespaceDoesNotAimAtTheDefaultOne() {
        assertThat(problem(document(NEW, "type: Stop").replace("name: op", "name: op, namepace: prod")))
                .contains("metadata.namepace: unknown field");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: Restore | spec.type: dbops does not support the type Restore
            type: RebuildInstance, rebuildFrom: [{componentName: db, instances: []}] | instances:
            type: RebuildInstance, rebuildFrom: [{componentName: db, inPlace: false, instances: [{name: a}]}] | under a new name
            type: RebuildInstance, rebuildFrom: [{componentName: db, instances: [{name: a, targetNodeName: b}]}] | choosing a member
            type: Expose, expose: [{componentName: db, services: [{name: a}]}] | expose[0].switch: is required
            type: Expose, expose: [{componentName: db, switch: Enable, services: []}] | at least one Service
            type: Expose, expose: [{switch: Enable, services: [{name: a}]}] | a Service that belongs to no component
            type: Expose, expose: [{componentName: db, switch: Enable, services: [{name: A}]}] | services[0]: 'A' is not a valid
            type: HorizontalScaling, horizontalScaling: [{componentName: db, scaleIn: {replicaChanges: 1, onlineInstancesToOffline: [a, b]}}] | names more instances
            type: Stop, cancel: yes | spec.cancel: dbops does not support
            type: Stop, stpo: [{componentName: db}] | spec.stpo: unknown field
            type: Stop, stop: db | spec.stop: must be a list
            type: Stop, timeoutSeconds: 010 | spec.timeoutSeconds: 010 has a leading zero
            type: Stop, timeoutSeconds: 1m | spec.timeoutSeconds: must be a whole number
            type: Restart | spec.restart: is required
            type: Restart, restart: [{componentName: db}, {componentName: db}] | spec.restart[1]: the component db is named twice
            type: Switchover, switchover: [{componentName: db, instanceName: "*"}] | instanceName: in this API it names the current primary
            type: HorizontalScaling, horizontalScaling: [{componentName: db, shards: 3}] | [0].shards: dbops does not support shards
            type: HorizontalScaling, horizontalScaling: [{componentName: db, replicas: 3}] | [0].replicas: unknown field
            type: VerticalScaling, verticalScaling: [{componentName: db, instances: [{name: a}]}] | instance templates
            type: VerticalScaling, verticalScaling: [{componentName: db, requests: {cpu: 2}, limits: {cpu: 1}}] | above its limit
            type: Upgrade, upgrade: {components: [{componentName: db, componentDefinitionName: x}]} | componentDefinitionName: dbops does not
            """)
    void whatIsNotSupportedIsRefusedByName(String spec, String words) {
        assertThat(problem(document(NEW, spec)))
                .startsWith("standard input:4: document 1: ")
                .contains(words);
    }

    @Test
    void kubeBlocksOwnExamplesAreAcceptedOrRefusedByName(@TempDir Path folder) throws Exception {
        Path archive =
                Path.of(System.getenv().getOrDefault("DBOPS_UPSTREAM", "../../shared/upstream"), "manifests.tar.xz");
        assumeTrue(Files.exists(archive), "skipped: there is no " + archive);
        assertThat(new ProcessBuilder("tar", "xf", archive.toString(), "-C", folder.toString())
                        .start()
                        .waitFor())
                .isZero();
        Map<String, Integer> outcomes = new TreeMap<>();
        for (String version : List.of("0.9", "1.0")) {
            Manifests manifests = read(folder + "/manifests/kubeblocks-" + version, new byte[0]);
            outcomes.merge("accepted", manifests.entries().size(), Integer::sum);
            manifests
                    .problems()
                    .forEach(problem -> outcomes.merge(
                            problem.replaceAll(".*dbops does not support ([^;]*).*", "$1"), 1, Integer::sum));
        }
        assertThat(outcomes).isEqualTo(Map.of("accepted", 151, "rebuilding from a backup", 2));
    }
}
