package dev.dbops.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.copy.Copy;
import dev.dbops.engine.postgres.PostgresCopy;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.registry.Engines;
import dev.dbops.spi.Copyable;
import dev.dbops.temporal.Payloads;
import dev.dbops.workload.WorkloadsCluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Copies the lab's manifests, as they are and with one thing changed. */
class CopyTest {
    private static final Copy NEW =
            new Copy(new ClusterRef("shop", "pg"), "new", "0123456789ab", Copy.Purpose.RESTORE, null, null);
    private static final String PATRONI = manifest("patroni");
    private static final String STANDALONE = manifest("postgres");
    private static final String MOUNTS = "volumeMounts: [";

    @Test
    void patroniGetsItsOwnScopeLabelsServicesAndSettings() {
        String copy = copyOf(PATRONI.replace("bootstrap:\n", "scope: pg\n    bootstrap:\n      method: clone\n")
                .replace(
                        "use_pg_rewind: true",
                        "parameters: {archive_mode: \"on\"}}, standby_cluster: {host: elsewhere"));

        assertThat(copy)
                .contains(
                        "scope: new\n",
                        "source_method: clone",
                        "source_standby_cluster:",
                        "archive_mode: \"off\"",
                        "name: \"PATRONI_SCOPE\"\n          value: \"new\"",
                        "name: \"new-primary\"",
                        "role: \"master\"",
                        "name: \"data-new-2\"",
                        "- \"pg-primary.shop.svc.cluster.local\"",
                        "- \"pg-1.pg-members\"")
                .doesNotContain("app.kubernetes.io/instance", "name: \"pg-settings\"", "cluster-name");
    }

    @Test
    void patronisDynamicConfigurationIsCarriedOverWithoutItsArchiveOrPause() {
        String dynamic = """
                ---
                apiVersion: v1
                kind: ConfigMap
                metadata:
                  name: pg-config
                  annotations: {config: '{"pause":true,"postgresql":{"parameters":{"archive_mode":true,"work_mem":"7MB"}}}'}
                """;

        assertThat(manifests(PATRONI + dynamic).generated())
                .filteredOn(object -> Pods.name(object).equals("new-config"))
                .singleElement()
                .extracting(object -> Pods.annotation(object, "config").orElseThrow())
                .isEqualTo(
                        "{\"source_pause\":true,\"postgresql\":{\"parameters\":{\"archive_mode\":false,\"work_mem\":\"7MB\"}}}");
    }

    @Test
    void inAnotherDcsTheScopeIsOneThatNobodyHasUsed() {
        assertThat(copyOf(PATRONI.replace("restapi:", "etcd3: {hosts: etcd}\n    restapi:")))
                .contains("value: \"new-0123456789ab\"")
                .doesNotContain("PATRONI_KUBERNETES_LABELS");
    }

    @Test
    void sidecarsAndTheirVolumesAreLeftOut() {
        String withSidecar = STANDALONE.replace(
                "      volumes: [",
                "        - {name: wal-g, image: wal-g, command: [wal-g], volumeMounts: [{name: host, mountPath: /host}]}\n"
                        + "      volumes: [{name: host, hostPath: {path: /backups}}, ");

        assertThat(copyOf(withSidecar)).doesNotContain("wal-g", "hostPath").contains("claimName: \"new\"");
        assertThat(manifests(withSidecar).planned().notes()).first().asString().contains("without the sidecars wal-g");
    }

    @Test
    void theSourcesNetworkPolicyProtectsTheCopyToo() {
        String policy = """
                ---
                apiVersion: networking.k8s.io/v1
                kind: NetworkPolicy
                metadata: {name: only-app}
                spec: {podSelector: {matchLabels: {app.kubernetes.io/instance: pg}}, policyTypes: [Ingress], ingress: [{from: [{podSelector: {matchLabels: {app: shop}}}]}]}
                """;

        assertThat(copyOf(STANDALONE + policy))
                .contains("name: \"new-like-only-app\"", "app: \"shop\"", "dbops.dev/copy-client");
        assertThat(copyOf(STANDALONE)).doesNotContain("NetworkPolicy");
    }

    static Stream<Arguments> unsafe() {
        String mounted = STANDALONE.replace(MOUNTS, MOUNTS + "{name: wal, mountPath: /wal}, ");
        return Stream.of(
                Arguments.of(
                        mounted.replace("volumes: [", "volumes: [{name: wal, nfs: {server: nas, path: /wal}}, "),
                        "the volume wal is writable"),
                Arguments.of(
                        STANDALONE.replace("      containers:", "      hostNetwork: true\n      containers:"),
                        "spec.template.spec.hostNetwork"),
                Arguments.of(
                        STANDALONE.replace("initdb -U postgres --no-sync", "pg_basebackup -h elsewhere -R"),
                        "the command of container postgresql can make the server a standby"),
                Arguments.of(
                        STANDALONE.replace("kill -INT 1", "wal-g backup-push"),
                        "a probe or lifecycle hook of container postgresql runs a backup"),
                Arguments.of(
                        STANDALONE
                                .replace("ports: [{port: 5432}]", "clusterIPs: [10.0.0.7], ports: [{port: 5432}]")
                                .replace("env: [", "env: [{name: PEER, value: 10.0.0.7}, "),
                        "the variable PEER"),
                Arguments.of(
                        PATRONI.replace("{app.kubernetes.io/instance: pg, role: master}", "{role: master}"),
                        "spec.selector of Service pg-primary"),
                Arguments.of(
                        STANDALONE.replace("persistentVolumeClaim: {claimName: pg}", "emptyDir: {}"), "has no PVC"),
                Arguments.of(PATRONI.replace("- {name: PATRONI_SCOPE, value: pg}", ""), "sets Patroni's scope"),
                Arguments.of(
                        PATRONI
                                + "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: all}\nspec: {selector: {}}",
                        "spec.selector of PodDisruptionBudget all"),
                Arguments.of(
                        PATRONI + "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: new-leader}",
                        "ConfigMap new-leader already exists"),
                Arguments.of(
                        PATRONI + "---\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data-new-1}",
                        "PersistentVolumeClaim data-new-1 already exists"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("unsafe")
    void whatCannotBeMadeSafeIsRefusedByItsField(String source, String field) {
        assertThatThrownBy(() -> manifests(source)).isInstanceOf(Refusal.class).hasMessageContaining(field);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            archive_mode = on # keep WAL        | archive_mode = off # keep WAL
            archive_mode always                 | archive_mode off
            --archive-mode=ON                   | --archive-mode=off
            ALTER SYSTEM SET archive_mode TO 'on' | ALTER SYSTEM SET archive_mode TO 'off'
            -c archive_mode=${MODE:-on} -c a=on | -c archive_mode=off -c a=on
            "archive_mode": true,               | "archive_mode": false,
            -c archive_command='cp %p /wal'     | -c source.archive_command='cp %p /wal'
            SHOW archive_mode                   | SHOW archive_mode
            """)
    void archivingIsTurnedOffHoweverItIsWritten(String text, String expected) {
        assertThat(PostgresCopy.withoutArchiving(text)).isEqualTo(expected);
    }

    @Provide
    Arbitrary<Map<String, String>> labels() {
        return Arbitraries.maps(
                        Arbitraries.of(
                                "app",
                                "release",
                                "app.kubernetes.io/name",
                                "app.kubernetes.io/instance",
                                "argocd.argoproj.io/instance"),
                        Arbitraries.of("pg", "new", "postgresql"))
                .ofMinSize(1)
                .ofMaxSize(4);
    }

    @Property(tries = 40, seed = "1")
    void noSelectorOfTheSourceMatchesTheCopyAndNoneOfTheCopyMatchesTheSource(
            @ForAll @From("labels") Map<String, String> labels) {
        CopyManifests copy = manifests(STANDALONE.replace(
                "{app.kubernetes.io/instance: pg}",
                Payloads.json().valueToTree(labels).toString()));

        assertThat(copy.podLabels())
                .isNotEmpty()
                .noneMatch(own -> Namespace.selects(new LabelSelector(List.of(), labels), own));
        assertThat(copy.objects())
                .filteredOn(Service.class::isInstance)
                .hasSize(2)
                .noneMatch(service -> Namespace.selects(
                        new LabelSelector(
                                List.of(), ((Service) service).getSpec().getSelector()),
                        labels));
        assertThat(copy.objects())
                .allMatch(object ->
                        Collections.disjoint(object.getMetadata().getLabels().keySet(), labels.keySet()));
    }

    private static String copyOf(String source) {
        return manifests(source).all().stream()
                .map(new KubernetesSerialization()::asYaml)
                .collect(Collectors.joining());
    }

    private static CopyManifests manifests(String yaml) {
        List<HasMetadata> objects = Stream.of(yaml.split("(?m)^---$"))
                .map(each -> new KubernetesSerialization().<HasMetadata>unmarshal(each))
                .toList();
        HasMetadata workload = objects.stream()
                .filter(each -> each instanceof StatefulSet || each instanceof Deployment)
                .findFirst()
                .orElseThrow();
        Namespace namespace = Namespace.of(
                "shop",
                objects,
                (kind, name) -> objects.stream()
                        .filter(each -> kind.isInstance(each) && Pods.name(each).equals(name))
                        .findFirst());
        ComponentSpec spec = WorkloadsCluster.specOf("postgresql", workload);
        Copyable engine = Engines.recognise(spec, List.of(spec)).copyable().orElseThrow();
        ComponentState stopped = new ComponentState(
                null,
                NEW.source(),
                "postgresql",
                null,
                workload,
                spec.pod(),
                List.of(),
                List.of(),
                Set.of(),
                null,
                null);
        SourceAddresses addresses = SourceAddresses.of(
                namespace, List.of(spec.selector().getMatchLabels()), List.of("pg-0", "pg-1", "pg-2"));
        CopyManifests manifests = new WorkloadCopy(namespace, NEW, workload, workload instanceof StatefulSet ? 3 : 1)
                .build("postgresql", addresses, template -> engine.isolate(template, stopped, namespace));
        manifests.requireIsolatedIn(namespace, NEW);
        return manifests;
    }

    private static String manifest(String name) {
        try {
            return Files.readString(Path.of("../e2e/clusters/" + name + ".yaml"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
