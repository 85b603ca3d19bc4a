package dev.dbops.e2e.managementcenter;

import static dev.dbops.e2e.managementcenter.Center.CONTAINER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What each field does to the objects. A quota keeps pods away, so that no test waits for one. */
@Tag("core")
class ManagementCenterObjectsTest {
    @RegisterExtension
    static final CenterLab lab = new CenterLab();

    @BeforeAll
    static void inputs() {
        lab.create("{apiVersion: v1, kind: ResourceQuota, metadata: {name: no-pods}, spec: {hard: {pods: '0'}}}");
        lab.secret("license", Map.of("license-key", "not a real one"));
        lab.secret("ldap", Map.of("username", "cn=admin", "password", "secret"));
        lab.secret("tls", CenterLab.certificate());
    }

    @Test
    void t1t2t3LicenseAloneGivesTheDefaults() {
        Center center = lab.center("defaults").create("{licenseKeySecretName: license, hazelcastClusters: []}");
        center.awaitPhase("Pending");

        assertThat(center.get("ManagementCenter").path("spec")).isEqualTo(center.yaml("""
                {licenseKeySecretName: license, hazelcastClusters: [], repository: docker.io/hazelcast/management-center,
                 version: 5.4.1, imagePullPolicy: IfNotPresent, externalConnectivity: {type: LoadBalancer},
                 persistence: {enabled: true, size: 10Gi}}"""));
        assertOwned(center, "Service", "Secret", "StatefulSet");
        JsonNode set = center.get("StatefulSet");
        assertThat(set.at("/spec/replicas").asInt()).isOne();
        assertThat(set.at(CONTAINER + "/image").asText()).isEqualTo("docker.io/hazelcast/management-center:5.4.1");
        assertThat(set.at("/spec/volumeClaimTemplates/0/spec"))
                .isEqualTo(
                        center.yaml(
                                "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}, volumeMode: Filesystem}"));
        assertThat(set.at(CONTAINER + "/env/1"))
                .isEqualTo(center.yaml(
                        "{name: MC_LICENSE, valueFrom: {secretKeyRef: {name: license, key: license-key}}}"));
        assertThat(center.variable("JAVA_OPTS")).contains("-Dhazelcast.mc.phone.home.enabled=false");
    }

    @Test
    void t4ServiceFollowsItsType() {
        Center center = lab.center("types").create("{}");
        String nodePort = center.await("Service", "/spec/type", "LoadBalancer")
                .at("/spec/ports/0/nodePort")
                .asText();
        center.edit("externalConnectivity: {type: NodePort}").await("Service", "/spec/type", "NodePort");
        assertThat(center.get("Service", "/spec/ports/0/nodePort"))
                .isEqualTo(nodePort)
                .isNotEmpty();
        center.edit("externalConnectivity: {type: ClusterIP}").await("Service", "/spec/type", "ClusterIP");
    }

    @Test
    void t5t6t7IngressComesFollowsEditsAndGoes() {
        Center center = lab.center("ingress").create("{}");
        center.awaitPhase("Pending");
        assertThat(center.existingKinds()).doesNotContain("Ingress");

        center.edit(
                        "externalConnectivity: {ingress: {hostname: a.example, ingressClassName: nginx, annotations: {one: '1'}}}")
                .awaitPhase("Pending");
        assertOwned(center, "Ingress");
        assertThat(center.get("Ingress").at("/metadata/annotations")).isEqualTo(center.yaml("{one: '1'}"));
        assertThat(center.get("Ingress").path("spec")).isEqualTo(center.yaml("""
                {ingressClassName: nginx, rules: [{host: a.example, http: {paths: [
                  {path: /, pathType: Prefix, backend: {service: {name: ingress, port: {name: http}}}}]}}]}"""));
        assertThat(center.get("StatefulSet", CONTAINER + "/livenessProbe/httpGet/path"))
                .isEqualTo("/health");

        center.patch("Ingress", "metadata: {annotations: {theirs: kept}}");
        JsonNode status = center.edit(
                        "externalConnectivity: {ingress: {hostname: b.example, ingressClassName: traefik, path: /mc, annotations: {one: null, two: '2'}}}")
                .awaitPhase("Pending");
        assertThat(center.get("Ingress").at("/metadata/annotations"))
                .isEqualTo(center.yaml("{two: '2', theirs: kept}"));
        assertThat(center.get("Ingress", "/spec/ingressClassName")).isEqualTo("traefik");
        assertThat(status.path("externalAddresses").asText()).isEqualTo("b.example:80/mc");
        assertThat(center.variable("JAVA_OPTS")).contains("-Dhazelcast.mc.contextPath=/mc");
        assertThat(center.get("StatefulSet", CONTAINER + "/livenessProbe/httpGet/path"))
                .isEqualTo("/mc/health");

        status = center.edit("externalConnectivity: {ingress: null}").awaitPhase("Pending");
        assertThat(center.existingKinds()).doesNotContain("Ingress");
        assertThat(status.has("externalAddresses")).isFalse();
        assertThat(center.variable("JAVA_OPTS")).doesNotContain("contextPath");
    }

    @Test
    void t8PathWithNoLeadingSlashIsRefused() {
        assertRefused(
                "slash", "externalConnectivity: {ingress: {hostname: a.example, path: mc}}", "ingress.path: must be");
    }

    @Test
    void t9ExistingClaimIsMountedAndNoneIsMade() {
        Center center = lab.center("existing").create("persistence: {existingVolumeClaimName: mine}");
        center.awaitPhase("Pending");
        JsonNode set = center.get("StatefulSet");
        assertThat(set.at("/spec/volumeClaimTemplates")).isEmpty();
        assertThat(set.at("/spec/template/spec/volumes"))
                .contains(center.yaml("{name: mancenter-storage, persistentVolumeClaim: {claimName: mine}}"));
        assertThat(set.at(CONTAINER + "/volumeMounts"))
                .contains(center.yaml("{name: mancenter-storage, mountPath: /data}"));
    }

    @Test
    void t10t11t16t17OneEditReachesThePodAndCanBeTakenBack() {
        String scheduling = """
                {nodeSelector: {disk: ssd}, tolerations: [{key: db, operator: Exists, effect: NoSchedule}],
                 topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}],
                 affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 5, podAffinityTerm: {topologyKey: zone}}]}}}""";
        String resources = "{requests: {cpu: 250m, memory: 5Gi}, limits: {cpu: 500m, memory: 10Gi}}";
        Center center = lab.center("edited").create("{}");
        center.awaitPhase("Pending");
        center.edit("""
                {repository: example/mc, version: '6', imagePullPolicy: Always, imagePullSecrets: [{name: pull}],
                 hazelcastClusters: [{address: a}, {name: prod, address: b}], jvm: {args: [-Xmx1g, -Da=b]},
                 scheduling: %s, resources: %s}""".formatted(scheduling, resources)).awaitPhase("Pending");

        JsonNode pod = center.get("StatefulSet").at("/spec/template/spec");
        center.yaml(scheduling)
                .properties()
                .forEach(field -> assertThat(pod.path(field.getKey())).isEqualTo(field.getValue()));
        assertThat(pod.path("imagePullSecrets")).isEqualTo(center.yaml("[{name: pull}]"));
        assertThat(pod.at("/containers/0/resources")).isEqualTo(center.yaml(resources));
        assertThat(pod.at("/containers/0/image").asText()).isEqualTo("example/mc:6");
        assertThat(pod.at("/containers/0/imagePullPolicy").asText()).isEqualTo("Always");
        assertThat(center.variable("DBOPS_CLUSTERS")).isEqualTo("dev prod");
        assertThat(center.variable("JAVA_OPTS")).endsWith(" -Xmx1g -Da=b");

        center.edit("{scheduling: null, resources: null, hazelcastClusters: null}")
                .awaitPhase("Pending");
        assertThat(center.get("StatefulSet").at("/spec/template/spec").toString())
                .doesNotContain("ssd", "zone", "NoSchedule", "250m");
        assertThat(center.get("Secret").path("data").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("init.sh", "admin-username", "admin-password", "admin.args");
    }

    @Test
    void t12LdapNeedsItsSecret() {
        lab.center("directory").create(CenterLab.ldap("ldap")).awaitPhase("Pending", "setting up LDAP");
        assertRefused(
                "unnamed", CenterLab.ldap("''"), "spec.securityProvider.ldap.credentialsSecretName: must not be empty");
        Center waiting = assertRefused("unknown", CenterLab.ldap("later"), "the Secret 'later' does not exist");

        lab.secret("later", Map.of("username", "cn=admin", "password", "secret"));
        waiting.awaitPhase("Pending");
    }

    @Test
    void t13t14TlsNeedsItsSecret() {
        Center center = lab.center("secure").create("""
                hazelcastClusters:
                - {name: plain, address: a, tls: {secretName: tls}}
                - {name: mutual, address: b, tls: {secretName: tls, mutualAuthentication: Required}}""");
        center.awaitPhase("Pending");
        assertThat(center.get("Secret").path("data").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder(
                        "init.sh",
                        "admin-username",
                        "admin-password",
                        "admin.args",
                        "plain.yaml",
                        "plain.jks",
                        "mutual.yaml",
                        "mutual.jks",
                        "mutual.keystore");

        assertRefused(
                "absent",
                "hazelcastClusters: [{address: a, tls: {secretName: nowhere}}]",
                "the Secret 'nowhere' does not exist");
        assertRefused(
                "empty",
                "hazelcastClusters: [{address: a, tls: {secretName: '', mutualAuthentication: Required}}]",
                "must not be empty");
    }

    @Test
    void t18LabelsAndAnnotationsLandButCannotMoveTheSelector() {
        Center center = lab.center("labelled")
                .create("{labels: {team: a, app.kubernetes.io/instance: other}, annotations: {note: a}}");
        center.awaitPhase("Pending");
        center.edit("{labels: {team: b}, annotations: {note: b}}").awaitPhase("Pending");
        for (String kind : List.of("Secret", "Service", "StatefulSet")) {
            assertThat(center.get(kind, "/metadata/labels/team")).isEqualTo("b");
            assertThat(center.get(kind, "/metadata/annotations/note")).isEqualTo("b");
            assertThat(center.get(kind, "/metadata/labels/app.kubernetes.io~1instance"))
                    .isEqualTo("labelled");
        }
    }

    @Test
    void deletedAndEditedObjectsArePutBack() {
        Center center = lab.center("drift").create("externalConnectivity: {route: {hostname: mc.example}}");
        center.awaitPhase("Pending");
        for (String kind : List.of("Service", "Secret", "Route", "StatefulSet")) {
            String uid = center.get(kind, "/metadata/uid");
            center.delete(kind);
            center.await(
                    kind,
                    object -> !object.isMissingNode()
                            && !object.at("/metadata/uid").asText().equals(uid));
        }
        center.patch("StatefulSet", "spec: {replicas: 0}");
        center.await("StatefulSet", "/spec/replicas", "1");
        center.patch("Service", "spec: {selector: {extra: x}, ports: [{name: http, port: 9090}]}");
        JsonNode service = center.await("Service", "/spec/ports/0/port", "8080");
        assertThat(service.at("/spec/ports")).hasSize(2);
        center.await("Service", "/spec/selector/extra", "");
    }

    @Test
    void objectsOfOthersAreNeitherOverwrittenNorDeleted() {
        lab.secret("taken", Map.of("theirs", "x"));
        lab.create("""
                {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: taken},
                 spec: {defaultBackend: {service: {name: theirs, port: {number: 80}}}}}""");
        Center center = lab.center("taken");
        JsonNode secret = center.get("Secret");
        center.create("{}").awaitPhase("Failed", "the Secret 'taken' exists and does not belong");
        assertThat(center.get("Secret")).isEqualTo(secret);

        center.delete("Secret");
        center.edit("version: 5.4.0").awaitPhase("Pending");
        center.deleteAndWait();
        assertThat(center.existingKinds()).contains("Ingress").isSubsetOf("Ingress", "PersistentVolumeClaim");
    }

    @Test
    void editThatTheApiServerRejectsIsNotHalfApplied() {
        Center center = lab.center("rejected").create("{}");
        center.awaitPhase("Pending");
        center.edit(
                        "{externalConnectivity: {type: ClusterIP}, scheduling: {tolerations: [{key: a, operator: Sometimes}]}}")
                .awaitPhase("Failed", "tolerations[0].operator", "Exists");
        assertThat(lab.history(center)).contains("tolerations[0].operator").doesNotContain("Sometimes");
        assertThat(center.get("Service", "/spec/type")).isEqualTo("LoadBalancer");
        assertThat(center.get("StatefulSet", "/metadata/generation")).isEqualTo("1");
    }

    private static Center assertRefused(String name, String spec, String why) {
        Center center = lab.center(name).create(spec);
        center.awaitPhase("Failed", why);
        assertThat(center.existingKinds()).isEmpty();
        return center;
    }

    private static void assertOwned(Center center, String... kinds) {
        JsonNode owner = center.yaml(
                "[{apiVersion: hazelcast.com/v1alpha1, kind: ManagementCenter, name: %s, uid: %s, controller: true, blockOwnerDeletion: true}]"
                        .formatted(center.name(), center.get("ManagementCenter", "/metadata/uid")));
        for (String kind : kinds) {
            assertThat(center.get(kind).at("/metadata/ownerReferences"))
                    .as(kind)
                    .isEqualTo(owner);
        }
    }
}
