package dev.dbops.engine.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JoiningTest {
    @Test
    void aTemplateJoinsOnlyIfItSaysHow() {
        assertThat(Joining.of("etcd --initial-cluster-state new # or: state=existing, after member add"))
                .isEqualTo(Joining.NEVER);
        assertThat(Joining.of("ETCD_INITIAL_CLUSTER_STATE=existing")).isEqualTo(Joining.ONCE_ADDED);
        assertThat(Joining.of("initial-cluster-state: 'existing'")).isEqualTo(Joining.ONCE_ADDED);
        assertThat(Joining.of("etcdctl member add $name; etcd --initial-cluster-state existing"))
                .isEqualTo(Joining.BY_ITSELF);
    }
}
