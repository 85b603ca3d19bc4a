package dev.dbops.e2e.reconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EtcdSettingsTest {
    @Test
    void aSettingIsFoundInEachNewProcessAndTheResultSaysSo() {
        try (Lab lab = new Lab().with("kv", Lab.manifest("etcd"))) {
            assertThat(lab.dbops("reconfigure", "kv", "--set", "ETCD_SNAPSHOT_CONT=1")
                            .expect(2)
                            .all())
                    .contains("did you mean ETCD_SNAPSHOT_COUNT");
            assertThat(lab.dbops("reconfigure", "kv", "--set", "ETCD_LISTEN_PEER_URLS=http://127.0.0.1:1")
                            .expect(2)
                            .all())
                    .contains("--listen-peer-urls");

            assertThat(lab.dbops("reconfigure", "kv", "--set", "ETCD_SNAPSHOT_COUNT=many")
                            .expect(2)
                            .all())
                    .contains("etcd would not start");

            Map.of(
                            "ETCD_CONFIG_FILE=/dev/null",
                            "immutable",
                            "ETCD_MAX_TXN_OPS=0",
                            "blocks-writes",
                            "ETCD_UNSAFE_NO_FSYNC=true",
                            "data-loss")
                    .forEach((setting, why) -> assertThat(lab.dbops("reconfigure", "kv", "--set", setting)
                                    .expect(2)
                                    .all())
                            .contains(why));

            lab.ledger.losesNothing("kv", "reconfigure", "kv", "--set", "ETCD_SNAPSHOT_COUNT=5000");
            for (String pod : List.of("kv-0", "kv-1", "kv-2")) {
                assertThat(lab.exec(pod, "tr '\\0' '\\n' </proc/1/environ")).contains("ETCD_SNAPSHOT_COUNT=5000");
            }
            assertThat(lab.dbops("reconfigure", "kv", "--set", "ETCD_SNAPSHOT_COUNT=5000")
                            .expect(0)
                            .all())
                    .contains("already in effect", "environment or arguments");
        }
    }
}
