package dev.dbops.engine.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.engine.etcd.Membership.JoinMode;
import org.junit.jupiter.api.Test;

class JoinModeTest {
    @Test
    void aTemplateJoinsOnlyIfItSaysHow() {
        assertThat(JoinMode.of("etcd --initial-cluster-state new # or: state=existing, after member add"))
                .isEqualTo(JoinMode.NEVER);
        assertThat(JoinMode.of("ETCD_INITIAL_CLUSTER_STATE=existing")).isEqualTo(JoinMode.ONCE_ADDED);
        assertThat(JoinMode.of("initial-cluster-state: 'existing'")).isEqualTo(JoinMode.ONCE_ADDED);
        assertThat(JoinMode.of("etcdctl member add $name; etcd --initial-cluster-state existing"))
                .isEqualTo(JoinMode.BY_ITSELF);
    }

    @Test
    void bitnamisScriptsAddAMemberOnlyWhereSeveralWereConfigured() {
        String mirrored = "mirror.example/etcd:3.6\nETCD_ON_K8S=yes\nETCD_INITIAL_CLUSTER=kv-0=http://kv-0:2380";

        assertThat(JoinMode.of(mirrored + ",kv-1=http://kv-1:2380")).isEqualTo(JoinMode.BY_ITSELF);
        assertThat(JoinMode.of(mirrored + "\nETCD_AUTH_TOKEN=jwt,ttl=10m")).isEqualTo(JoinMode.NOT_FROM_ONE);
        assertThat(JoinMode.of("docker.io/bitnami/etcd:3.5")).isEqualTo(JoinMode.NOT_FROM_ONE);
    }
}
