package dev.dbops.engine.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.engine.NextPod;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EtcdNextStartTest {
    private final Pod pod = new KubernetesSerialization().unmarshal("""
            metadata: {name: kv-0}
            spec:
              containers:
                - name: etcd
                  command: [sh, -c, 'set -a; . /settings/etcd.env; exec etcd --name "$(hostname)"']
                  volumeMounts: [{name: data, mountPath: /data}, {name: settings, mountPath: /settings}]
              volumes: [{name: settings, configMap: {name: settings}}]
            """, Pod.class);

    @Test
    void aFileThatMatchesTheRunningEtcdMeetsNothing() {
        EtcdNextStart next = withFile("ETCD_DATA_DIR=/data/etcd/\nETCD_QUOTA_BACKEND_BYTES=5000\n");

        assertThat(next.movedFrom(pod, "/data/etcd")).isEmpty();
        assertThat(next.forcesNewCluster(3)).isEmpty();
        assertThat(next.overQuota(4000)).isEmpty();
    }

    @Test
    void whatADeployHasStoredSinceCounts() {
        EtcdNextStart next =
                withFile("ETCD_DATA_DIR=/data/new\nETCD_FORCE_NEW_CLUSTER=true\nETCD_QUOTA_BACKEND_BYTES=5000\n");

        assertThat(next.movedFrom(pod, "/data/etcd").orElseThrow().explain()).contains("data-loss", "/data/new");
        assertThat(next.forcesNewCluster(3).orElseThrow().explain()).startsWith("data-loss");
        assertThat(next.overQuota(6000).orElseThrow().explain()).startsWith("blocks-writes");
    }

    private EtcdNextStart withFile(String text) {
        return new EtcdNextStart(new NextPod(pod.getSpec(), source -> Map.of("etcd.env", text)), "etcd");
    }
}
