package dev.dbops.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.kubernetes.Pods;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** etcd in trouble. */
class EtcdHazardsTest {
    private final Lab lab = new Lab();

    @AfterEach
    void deleteCluster() {
        lab.close();
    }

    @Test
    void aClusterThatIsFoundedAgainUnderItsOldIdFailsTheStart() {
        lab.with(
                "kv",
                Lab.manifest("etcd").replace("set -a;", "[ ! -e /data/wipe ] || rm -r /data/etcd /data/wipe; set -a;"));
        lab.exec("kv-0", "etcdctl put a 1 && etcdctl put b 2 && etcdctl del a");
        lab.dbops("stop", "kv").expect(0);
        lab.dbops("start", "kv").expect(0);

        lab.uids("kv").keySet().forEach(pod -> lab.exec(pod, "touch /data/wipe"));
        lab.dbops("stop", "kv").expect(0);

        assertThat(lab.dbops("start", "kv").expect(1).all()).contains("is at revision 1, and etcd had reached 4");
    }

    @Test
    void aFullEtcdNamesItsAlarmAndItsQuotaCanBeRaised() {
        lab.with("kv", Lab.manifest("etcd").replace("ETCD_SNAPSHOT_COUNT=10000", "ETCD_QUOTA_BACKEND_BYTES=2000000"));
        lab.exec(
                "kv-0", "while head -c 500000 /dev/zero | tr '\\0' x | etcdctl put filler >/dev/null 2>&1; do :; done");
        Shell.eventually(() -> assertThat(lab.pods("kv")).noneMatch(Pods::ready));
        String raise = "ETCD_QUOTA_BACKEND_BYTES=100000000";

        assertThat(lab.dbops("describe", "kv").out()).contains("NOSPACE").doesNotContain("healthy");
        assertThat(lab.dbops("reconfigure", "kv", "--set", raise).expect(2).err())
                .contains("NOSPACE", "--accept blocks-writes");
        assertThat(lab.dbops("reconfigure", "kv", "--set", raise, "--accept", "blocks-writes")
                        .expect(0)
                        .out())
                .contains("etcdctl alarm disarm");

        lab.exec("kv-0", "etcdctl alarm disarm && etcdctl put room again");
        lab.awaitHealthy("kv");
    }

    @Test
    void aScaleInThatIsStoppedBetweenItsTwoWritesIsListedAndCanBeFinished() {
        lab.with(
                "kv",
                Lab.manifest("etcd")
                        .replace("replicas: 3", "replicas: 4")
                        .replace(
                                "kv-2=http://kv-2.kv-members:2380",
                                "kv-2=http://kv-2.kv-members:2380,kv-3=http://kv-3.kv-members:2380"));
        lab.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicy
                metadata: {name: %1$s}
                spec:
                  matchConstraints:
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [statefulsets]}]
                  validations: [{expression: "false", reason: Forbidden}]
                ---
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicyBinding
                metadata: {name: %1$s}
                spec: {policyName: %1$s, validationActions: [Deny]}
                """.formatted(lab.namespace));
        try {
            Shell.eventually(
                    () -> Shell.run("kubectl", "-n", lab.namespace, "annotate", "--dry-run=server", "sts", "kv", "a=b")
                            .expect(1));

            assertThat(lab.dbops("scale", "kv", "--replicas", "3").expect(1).out())
                    .contains("has left the database, but its pod remains");
        } finally {
            lab.kubectl("delete", "validatingadmissionpolicy,validatingadmissionpolicybinding", lab.namespace);
        }
        Shell.eventually(() -> lab.kubectl("annotate", "--dry-run=server", "sts", "kv", "a=b"));

        lab.ledger.losesNothing("kv", "scale", "kv", "--replicas", "3");
        assertThat(lab.uids("kv")).containsOnlyKeys("kv-0", "kv-1", "kv-2");
    }
}
