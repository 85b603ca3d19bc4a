package dev.dbops.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EtcdTest {
    private static Lab lab;

    @BeforeAll
    static void create() {
        lab = new Lab();
        lab.apply(Lab.manifest("etcd"));
    }

    @AfterAll
    static void delete() {
        lab.close();
    }

    @BeforeEach
    void awaitHealthy() {
        lab.awaitHealthy("kv");
    }

    @Test
    void theLeaderMovesToTheNamedMember() {
        String candidate = follower();

        lab.ledger.losesNothing("kv", "switchover", "kv", "--candidate", candidate);

        assertThat(lab.exec(candidate, "etcdctl endpoint status")).contains(", true, false,");
    }

    @Test
    void withOneMemberDownNoOtherIsTouched() {
        String broken = follower();
        lab.exec(broken, "touch /data/broken");
        setEnvFile("[ ! -e /data/broken ] || exit 1");
        try {
            lab.kubectl("delete", "pod", broken);
            Map<String, String> others = new HashMap<>(lab.uids("kv"));
            others.remove(broken);

            assertThat(lab.dbops("restart", "kv").expect(1).all()).contains(broken + " cannot start");

            assertThat(lab.uids("kv")).containsAllEntriesOf(others);
            assertThat(lab.exec(lab.primary("kv"), "etcdctl put still writable"))
                    .isEqualTo("OK");
        } finally {
            setEnvFile("");
            lab.kubectl("delete", "pod", broken);
        }
    }

    /** Four votes need three, so all three pods must stay up. */
    @Test
    void aVoteThatIsNoPodStopsARestart() {
        Map<String, String> before = lab.uids("kv");
        Shell.eventually(() -> lab.exec("kv-0", "etcdctl member add ghost --peer-urls=http://127.0.0.1:1"));
        try {
            assertThat(lab.dbops("restart", "kv", "--timeout", "15s").expect(1).all())
                    .contains("towards its quorum, but that is not one of these pods");
            assertThat(lab.uids("kv")).isEqualTo(before);
        } finally {
            lab.exec("kv-0", "etcdctl member remove $(etcdctl member list | grep unstarted | cut -d, -f1)");
        }
    }

    @Test
    void aTemplateThatCannotJoinIsNotScaled() {
        for (String size : List.of("4", "2")) {
            assertThat(lab.dbops("scale", "kv", "--replicas", size).expect(2).all())
                    .contains("cannot join a running cluster");
        }
        assertThat(lab.exec("kv-0", "etcdctl member list").lines()).hasSize(3);
    }

    private static String follower() {
        return lab.primary("kv").equals("kv-2") ? "kv-1" : "kv-2";
    }

    private static void setEnvFile(String text) {
        lab.kubectl("patch", "configmap", "kv-settings", "-p", "{\"data\":{\"etcd.env\":\"" + text + "\"}}");
    }
}
