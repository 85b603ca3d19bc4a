package dev.dbops.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NextPodTest {
    private static final String TEMPLATE = """
            containers:
            - name: db
              env:
              - {name: MONGODB_REPLICA_SET_KEY, valueFrom: {configMapKeyRef: {name: settings, key: key}}}
              - {name: FROM_SECRET, valueFrom: {secretKeyRef: {name: settings, key: key}}}
              - {name: TWICE, value: first}
              - {name: TWICE, value: last}
              volumeMounts:
              - {name: settings, mountPath: /etc/mysql/conf.d, subPath: conf}
            volumes:
            - name: settings
              configMap:
                name: settings
                items:
                - {key: server, path: conf/server.cnf}
                - {key: other, path: conf-old/server.cnf}
            """;
    private static final Map<String, String> CONFIG_MAP =
            Map.of("server", "[mysqld]", "other", "[client]", "key", "from the ConfigMap");

    private final NextPod next = new NextPod(
            new KubernetesSerialization().unmarshal(TEMPLATE, PodSpec.class),
            source -> source.secret() ? Map.of("key", "from the Secret") : CONFIG_MAP);
    private final Container db = next.container("db");

    @Test
    void aSubPathThatIsADirectoryMountsOnlyTheFilesUnderIt() {
        assertThat(next.configMapFiles(db)).isEqualTo(Map.of("/etc/mysql/conf.d/server.cnf", "[mysqld]"));
    }

    @Test
    void aVariableMayComeFromAKeyOfAConfigMapOrOfASecret() {
        assertThat(next.variable(db, "MONGODB_REPLICA_SET_KEY")).contains("from the ConfigMap");
        assertThat(next.variable(db, "FROM_SECRET")).contains("from the Secret");
    }

    @Test
    void ofAVariableDeclaredTwiceTheLastWins() {
        assertThat(next.variable(db, "TWICE")).contains("last");
    }
}
