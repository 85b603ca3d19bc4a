package dev.dbops.e2e.reconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program that dbops knows nothing of. It copies its file to /tmp/loaded, and will not start with "broken" or "slow". */
class FileSettingsTest {
    private static final String FILE = "# Größe\r\nlevel=info\r\ncache=1\r\npassword=first-hunter2";
    private static final String APP = """
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: app}
            data: {app.properties: "# Größe\\r\\nlevel=info\\r\\ncache=1\\r\\npassword=first-hunter2"}
            ---
            apiVersion: apps/v1
            kind: StatefulSet
            metadata:
              name: app
              labels: {app.kubernetes.io/instance: app}
              annotations:
                dbops.dev/stateless: "true"
                dbops.dev/profile: |
                  parameters: {dynamic: [level, password, colour], static: [cache], immutable: [page]}
                  reload: {command: [sh, -c, 'if grep -q loud /conf/*; then echo "dbops: no level loud"; echo "near $(tail -1 /conf/*)"; exit 1; fi; cp /conf/* /tmp/loaded']}
            spec:
              replicas: 2
              podManagementPolicy: Parallel
              selector: {matchLabels: {app.kubernetes.io/instance: app}}
              template:
                metadata: {labels: {app.kubernetes.io/instance: app}}
                spec:
                  terminationGracePeriodSeconds: 1
                  containers:
                    - name: app
                      image: lab.local/busybox:1
                      command: [sh, -c, 'grep -q broken /conf/* && exit 1; grep -q slow /conf/* || cp /conf/* /tmp/loaded; exec sleep 9999']
                      readinessProbe: {exec: {command: [test, -f, /tmp/loaded]}, periodSeconds: 1}
                      volumeMounts: [{name: conf, mountPath: /conf}]
                  volumes: [{name: conf, configMap: {name: app}}]
            """;
    private static final String DEPLOYMENT =
            APP.replace("StatefulSet", "Deployment").replace("  podManagementPolicy: Parallel\n", "");

    private final Lab lab = new Lab();

    @AfterEach
    void deleteNamespace() {
        lab.close();
    }

    private Resource<ConfigMap> configMap() {
        return Lab.API.configMaps().inNamespace(lab.namespace).withName("app");
    }

    private String file() {
        return configMap().get().getData().get("app.properties");
    }

    private List<String> loaded() {
        return lab.pods("app").stream()
                .filter(pod -> pod.getMetadata().getDeletionTimestamp() == null)
                .map(pod -> lab.exec(pod.getMetadata().getName(), "cat /tmp/loaded"))
                .toList();
    }

    @Test
    @Tag("core")
    void aRejectedReloadFailsInTheProgramsWordsAndRestoresTheFileExactly() {
        lab.with("app", APP);
        Shell.Result failed = lab.dbops("reconfigure", "app", "--set", "level=loud", "-o", "json")
                .expect(1);
        assertThat(failed.json().path("message").asText())
                .contains("no level ***")
                .doesNotContain("near");
        assertThat(Histories.payloads(lab, failed.json().path("id").asText())).doesNotContain("hunter2", "cache=1");
        assertThat(file()).isEqualTo(FILE);
        assertThat(loaded()).containsExactly(FILE, FILE);
    }

    @Test
    void secretsOldAndNewStayOutOfHistoryWhateverTheirKeyIsCalled() {
        lab.with("app", APP);
        Map<String, String> pods = lab.uids("app");
        lab.kubectl("create", "secret", "generic", "next", "--from-literal=value=second-hunter2");
        assertThat(lab.dbops("reconfigure", "app", "--set", "password=x")
                        .expect(2)
                        .all())
                .contains("--set-from-secret");

        Shell.Result set = lab.dbops(
                        "reconfigure",
                        "app",
                        "--set-from-secret",
                        "password=next/value",
                        "--set-from-secret",
                        "colour=next/value",
                        "--accept",
                        "exposes-secret",
                        "-o",
                        "json")
                .expect(0);
        assertThat(loaded()).containsOnly(FILE.replace("first", "second") + "\r\ncolour=second-hunter2");
        Shell.Result unset = lab.dbops("reconfigure", "app", "--unset", "colour", "-o", "json")
                .expect(0);
        for (Shell.Result result : List.of(set, unset)) {
            assertThat(Histories.payloads(lab, result.json().path("id").asText()))
                    .contains("colour: ")
                    .doesNotContain("hunter2");
        }
        assertThat(set.all()).contains("exposes-secret", "could not be asked");
        assertThat(lab.uids("app")).isEqualTo(pods);
    }

    @Test
    void aProgramThatWatchesItsFileIsWaitedForAndTheLastTenFilesAreKept() {
        // One that read only a copy would get new pods.
        lab.with("app", APP.replaceAll(" +reload: .*\n", "").replace("cp /conf/* /tmp/loaded", "touch /tmp/loaded"));
        for (int i = 1; i <= 11; i++) {
            assertThat(lab.dbops("reconfigure", "app", "--set", "level=" + i)
                            .expect(0)
                            .all())
                    .contains("policy auto");
        }
        assertThat(lab.exec("app-0", "cat /conf/*")).contains("level=11");
        assertThat(Lab.API.secrets().inNamespace(lab.namespace).list().getItems())
                .hasSize(10)
                .allMatch(secret -> secret.getMetadata()
                        .getOwnerReferences()
                        .get(0)
                        .getKind()
                        .equals("StatefulSet"))
                .allMatch(secret -> secret.getData().containsKey("app.properties"));
    }

    @Test
    void aSubPathMountRestartsEvenForADynamicKey() {
        lab.with("app", APP.replace("mountPath: /conf}", "mountPath: /conf/app.properties, subPath: app.properties}"));
        assertThat(lab.dbops("reconfigure", "app", "--set", "level=debug", "--policy", "reload")
                        .expect(2)
                        .all())
                .contains("subPath");
        lab.dbops("reconfigure", "app", "--set", "level=debug").expect(0);
        assertThat(loaded()).containsOnly(FILE.replace("info", "debug"));
    }

    @Test
    void immutableKeysAndSharedOrImmutableConfigMapsAreRefused() {
        lab.with("app", APP);
        assertThat(lab.dbops("reconfigure", "app", "--set", "level=a", "--set", "page=2")
                        .expect(2)
                        .all())
                .contains("page is immutable");
        lab.apply(DEPLOYMENT.replace("instance: app", "instance: neighbour").replace("replicas: 2", "replicas: 0"));
        assertThat(lab.dbops("reconfigure", "app", "--set", "level=a").expect(2).all())
                .contains("also mounted by neighbour");
        lab.kubectl("patch", "configmap", "app", "-p", "{\"immutable\": true}");
        assertThat(lab.dbops("reconfigure", "app", "--set", "level=a").expect(2).all())
                .contains("ConfigMap app is immutable");
        assertThat(file()).isEqualTo(FILE);
    }

    @Test
    void aDeploymentRollsOutRollsBackAndRestartsInParallel(@TempDir Path directory) throws IOException {
        lab.with("app", DEPLOYMENT);
        Map<String, String> pods = lab.uids("app");
        lab.dbops("reconfigure", "app", "--set", "cache=broken").expect(1);
        assertThat(file()).isEqualTo(FILE);
        assertThat(lab.uids("app")).isEqualTo(pods);

        lab.dbops("reconfigure", "app", "--set", "cache=2").expect(0);
        assertThat(loaded()).hasSize(2).containsOnly(FILE.replace("cache=1", "cache=2"));

        Path whole = Files.writeString(directory.resolve("new"), "cache=3");
        assertThat(lab.dbops("reconfigure", "app", "--from-file", "app.properties=" + whole, "--policy", "parallel")
                        .expect(0)
                        .all())
                .contains("outage");
        assertThat(loaded()).containsExactly("cache=3", "cache=3");
    }

    @Test
    void cancellingAfterSomeoneElsesEditKeepsTheirsAndBringsTheMemberBack() {
        lab.with("app", APP);
        String spared = lab.uids("app").get("app-0");
        String id = lab.detach("reconfigure", "app", "--set", "cache=slow", "--member-timeout", "40s");
        Shell.eventually(() -> assertThat(lab.exec("app-1", "cat /conf/*; ls /tmp"))
                .contains("slow")
                .doesNotContain("loaded"));
        configMap().edit(map -> {
            map.getData().put("app.properties", "theirs=1\r\n" + map.getData().get("app.properties"));
            return map;
        });
        lab.byId("cancel", id).expect(0);
        assertThat(lab.byId("watch", id).expect(3).all()).contains("their edit was kept");
        assertThat(file()).isEqualTo("theirs=1\r\n" + FILE);
        assertThat(loaded()).containsExactly(FILE, file());
        assertThat(lab.uids("app")).containsEntry("app-0", spared);
    }

    @Test
    void aPodThatIsGoneAndNotRecreatedIsNotCountedAsDone() {
        lab.with("app", APP);
        lab.kubectl("create", "quota", "one-pod", "--hard=pods=1");
        lab.kubectl("delete", "pod", "app-1");
        assertThat(lab.dbops("reconfigure", "app", "--set", "level=debug", "--member-timeout", "10s")
                        .expect(1)
                        .all())
                .contains("app-1 has no pod");
        assertThat(file()).isEqualTo(FILE);
        assertThat(loaded()).containsExactly(FILE);

        lab.kubectl("scale", "statefulset", "app", "--replicas=0");
        lab.dbops("reconfigure", "app", "--set", "level=debug").expect(2);
    }

    @Test
    void repeatingATerminatedRequestSeesItThrough() {
        lab.with("app", APP);
        lab.kubectl(
                "create",
                "poddisruptionbudget",
                "none",
                "--selector=app.kubernetes.io/instance=app",
                "--max-unavailable=0");
        String id = lab.detach("reconfigure", "app", "--set", "cache=2");
        lab.awaitStep(id, "restart");
        lab.terminate(id);
        Shell.eventually(() -> assertThat(lab.exec("app-0", "cat /conf/*") + lab.exec("app-1", "cat /conf/*"))
                .doesNotContain("cache=1"));
        lab.kubectl("delete", "poddisruptionbudget", "none");
        assertThat(lab.dbops("reconfigure", "app", "--set", "cache=2").expect(0).all())
                .contains(id + " wrote settings");
        assertThat(loaded()).containsOnly(FILE.replace("cache=1", "cache=2"));
    }

    @Test
    void aFileInAProjectedSecretIsEditedAndUndoneAndTakesASecretValue() {
        lab.with(
                "app",
                APP.replace("kind: ConfigMap", "kind: Secret")
                        .replace("data: {app.properties", "stringData: {app.properties")
                        .replace("configMap: {name: app}", "projected: {sources: [{secret: {name: app}}]}"));
        lab.kubectl("create", "secret", "generic", "next", "--from-literal=value=second-hunter2");

        Shell.Result set = lab.dbops("reconfigure", "app", "--set-from-secret", "password=next/value", "-o", "json")
                .expect(0);
        String id = set.json().path("id").asText();
        assertThat(loaded()).containsOnly(FILE.replace("first", "second"));
        assertThat(set.all() + Histories.payloads(lab, id))
                .contains("base64 -d")
                .doesNotContain("hunter2");

        lab.byId("undo", id).expect(0);
        assertThat(loaded()).containsOnly(FILE);
    }

    @Test
    void aRepairOfMembersThatCannotStartIsKeptWhenItDoesNotSucceed() {
        lab.with("app", APP);
        configMap().edit(map -> {
            map.getData().put("app.properties", "cache=broken\nlevel=slow\n");
            return map;
        });
        lab.kubectl("delete", "pod", "--all");
        Shell.eventually(
                () -> assertThat(lab.kubectl("get", "pods")).containsPattern("(?s)CrashLoopBackOff.*CrashLoopBackOff"));

        assertThat(lab.dbops("reconfigure", "app", "--set", "cache=1", "--member-timeout", "40s")
                        .expect(1)
                        .all())
                .contains("were kept");
        assertThat(file()).isEqualTo("cache=1\nlevel=slow\n");
    }

    @Test
    void aParallelRestartOfADeploymentWithAVolumeEndsTheOldPodFirst() {
        lab.apply("""
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: data}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """);
        // A pod that is ending holds the lock for a while. One that starts meanwhile leaves a mark.
        lab.with(
                "app",
                DEPLOYMENT
                        .replace("replicas: 2", "replicas: 1")
                        .replace("stateless: \"true\"", "stateless: \"false\"")
                        .replace("terminationGracePeriodSeconds: 1", "terminationGracePeriodSeconds: 30")
                        .replace(
                                "exec sleep 9999",
                                "mkdir /data/lock || touch /data/shared; trap \"sleep 8; rmdir /data/lock; exit\" TERM; sleep 9999 & wait")
                        .replace("mountPath: /conf}", "mountPath: /conf}, {name: data, mountPath: /data}")
                        .replace(
                                "configMap: {name: app}}",
                                "configMap: {name: app}}, {name: data, persistentVolumeClaim: {claimName: data}}"));

        lab.dbops("reconfigure", "app", "--set", "cache=2", "--policy", "parallel")
                .expect(0);

        assertThat(loaded()).containsExactly(FILE.replace("cache=1", "cache=2"));
        assertThat(lab.exec(lab.pods("app").get(0).getMetadata().getName(), "ls /data"))
                .contains("lock")
                .doesNotContain("shared");
        assertThat(lab.kubectl("get", "deployment", "app", "-o", "jsonpath={.spec.strategy.type}"))
                .isEqualTo("RollingUpdate");
    }
}
