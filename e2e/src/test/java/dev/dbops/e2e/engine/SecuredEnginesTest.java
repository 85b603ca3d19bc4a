package dev.dbops.e2e.engine;

import static dev.dbops.e2e.engine.Credentials.losesAndLeaksNothing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.conformance.Manifest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecuredEnginesTest {
    private static final String ETCDCTL =
            "etcdctl --endpoints https://localhost:2379 --cacert /tls/tls.crt --cert /tls/tls.crt --key /tls/tls.key ";

    @TempDir
    Path secrets;

    @Test
    void redisWithAPasswordAndSentinelsBesideIt() throws IOException {
        try (Lab lab = new Lab()) {
            Credentials.withPassword(lab, secrets);
            lab.with(
                    "cache",
                    Lab.manifest("sentinel")
                            .replace(
                                    "env: &env\n",
                                    "env: &env\n            - {name: REDIS_PASSWORD, valueFrom: {secretKeyRef: {name: credentials, key: password}}}\n")
                            .replace(
                                    " $follow",
                                    " --requirepass \"$REDIS_PASSWORD\" --masterauth \"$REDIS_PASSWORD\" $follow")
                            .replace(
                                    "'failover-timeout",
                                    "\"auth-pass cache \\\"$REDIS_PASSWORD\\\"\" 'failover-timeout"));
            assertThat(lab.exec("cache-0", "redis-cli ping")).contains("NOAUTH");

            losesAndLeaksNothing(lab, "cache", "switchover", "cache", "--candidate", "cache-2");

            assertThat(lab.primary("cache")).isEqualTo("cache-2");
        }
    }

    @Test
    void redisWithTlsAndSentinelsOfTheirOwn() throws IOException {
        try (Lab lab = new Lab()) {
            Credentials.withTls(lab, secrets);
            lab.ledger.addFlags("--sentinels", "watch");
            lab.with("cache", Lab.manifest("sentinel-secured"));

            losesAndLeaksNothing(lab, "cache", "switchover", "cache", "--candidate", "cache-2");
            assertThat(lab.primary("cache")).isEqualTo("cache-2");

            Map<String, String> before = lab.uids("cache");
            losesAndLeaksNothing(lab, "cache", "restart", "cache");
            assertThat(lab.uids("cache").values()).hasSize(6).doesNotContainAnyElementsOf(before.values());
            for (String pod : List.of("watch-0", "watch-1", "watch-2")) {
                assertThat(lab.exec(pod, "grep -c known-sentinel /data/sentinel.conf"))
                        .as("Sentinels known to " + pod)
                        .isEqualTo("2");
            }
        }
    }

    @Test
    void etcdWithTlsAndAPasswordMovesItsLeaderAndScales() throws IOException {
        try (Lab lab = securedEtcd(Lab.manifest("etcd-secured"))) {
            losesAndLeaksNothing(lab, "kv", "scale", "kv", "--replicas", "4");
            assertThat(members(lab)).hasSize(4).allMatch(member -> member.matches(".*, started, .*, false"));

            losesAndLeaksNothing(lab, "kv", "switchover", "kv", "--candidate", "kv-3");
            assertThat(lab.primary("kv")).isEqualTo("kv-3");

            losesAndLeaksNothing(lab, "kv", "scale", "kv", "--replicas", "3");
            assertThat(members(lab)).hasSize(3).noneMatch(member -> member.contains("kv-3"));
            assertThat(lab.dbops("scale", "kv", "--replicas", "4").expect(2).all())
                    .contains("data-kv-3 is left from an earlier member");
        }
    }

    @Test
    void etcdWithAShellAndCertificatesOfItsOwnMakingMovesItsLeader() {
        try (Lab lab = new Lab()) {
            lab.with("kv", Manifest.of("etcd-bare").on("trixie").yaml());
            String candidate = lab.primary("kv").equals("kv-2") ? "kv-1" : "kv-2";
            lab.ledger.addFlags("--tls");

            lab.ledger.losesNothing("kv", "switchover", "kv", "--candidate", candidate);

            assertThat(lab.exec(candidate, "curl -s localhost:2381/metrics")).contains("etcd_server_is_leader 1");
        }
    }

    @Test
    void anEtcdMemberThatNeverStartsIsRemovedAgain() throws IOException {
        try (Lab lab = securedEtcd(
                Lab.manifest("etcd-secured").replace("exec etcd", "[ \"$state\" = new ] || exit 1; exec etcd"))) {
            assertThat(lab.dbops("scale", "kv", "--replicas", "4").expect(1).all())
                    .contains("without coming up");

            assertThat(members(lab)).hasSize(3);
            assertThat(lab.uids("kv")).containsOnlyKeys("kv-0", "kv-1", "kv-2");
        }
    }

    private Lab securedEtcd(String manifest) throws IOException {
        Lab lab = new Lab();
        Credentials.withTls(lab, secrets);
        lab.with("kv", manifest);
        lab.exec("kv-0", ETCDCTL + "user add \"root:$ETCD_ROOT_PASSWORD\" && " + ETCDCTL + "auth enable");
        assertThat(lab.exec("kv-0", "! " + ETCDCTL + "put key value 2>&1"))
                .containsPattern("user name is empty|permission denied");
        return lab;
    }

    private static List<String> members(Lab lab) {
        return lab.exec("kv-0", ETCDCTL + "--user \"root:$ETCD_ROOT_PASSWORD\" member list")
                .lines()
                .toList();
    }
}
