package dev.dbops.e2e.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Redis has lost its primary, and its Sentinels have no quorum. */
class SentinelFailoverTest {
    private final Lab lab = new Lab();
    private final Outages outages = new Outages(lab, "cache");

    @AfterEach
    void delete() {
        outages.close();
    }

    @Test
    void aFrozenPrimaryAndASentinelThatWakesUpLater() {
        lab.with("cache", Outages.exposed(Lab.manifest("sentinel")));
        redis("cache-0", "set kept 1");
        Shell.eventually(() -> assertThat(redis("cache-1", "get kept")).isEqualTo("1"));
        cutOff("cache-1");
        redis("cache-0", "set newer 1");
        Shell.eventually(() -> assertThat(redis("cache-2", "get newer")).isEqualTo("1"));
        cutOff("cache-2");
        redis("cache-0", "set only-on-the-primary 1");
        outages.signal("cache-1", "STOP", "redis-sentinel");
        outages.signal("cache-0", "STOP", "redis-.*");
        Stream.of("cache-1", "cache-2").forEach(pod -> redis(pod, "config set masterauth ''"));

        outages.awaitRefusal("dbops.dev/hung=true");
        lab.kubectl("annotate", "pod", "cache-0", "dbops.dev/hung=true");
        assertThat(lab.dbops("failover", "cache", "--candidate", "cache-1")
                        .expect(2)
                        .all())
                .contains("of writes that cache-2 has");
        assertThat(outages.failOver("--accept", "data-loss")).contains("cache-2 is primary");

        redis("cache-2", "set after 1");
        outages.signal("cache-1", "CONT", "redis-sentinel");
        Shell.eventually(() -> assertThat(redis("cache-1", "-p 26379 sentinel get-master-addr-by-name cache"))
                .startsWith("cache-2."));
        outages.staysFenced("cache-0");
        assertThat(outages.onVolumeOf("cache-0", "lab.local/databases:1", "cat /data/appendonlydir/*.aof"))
                .contains("only-on-the-primary");

        outages.failOver("--rejoin", "cache-0", "--accept", "data-loss");
        hasOneWriter("cache-2");
        assertThat(outages.members(pod -> redis(pod, "exists kept newer after only-on-the-primary")
                        .equals("3")))
                .hasSize(3);
    }

    /** The node is only an object, with no kubelet, which is all that Kubernetes sees of a machine that has been cut off. */
    @Test
    void aPrimaryOnAnUnreachableNodeIsFencedOnlyOnceThatIsOutOfService() {
        String node = lab.namespace + "-lost";
        lab.with("cache", Lab.manifest("sentinel").replace("6379 2", "6379 3"));
        lab.apply("apiVersion: v1\nkind: Node\nmetadata: {name: " + node
                + "}\nspec: {taints: [{key: lost, effect: NoSchedule}]}");
        try {
            lab.kubectl(
                    "patch",
                    "node",
                    node,
                    "--subresource=status",
                    "-p",
                    "{\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"Unknown\"}]}}");
            outages.replace(
                    "\"nodeName\": \"" + node + "\"",
                    "\"nodeName\": null, \"nodeSelector\": {\"no\": \"such-node\"}",
                    "cache-0");
            outages.awaitRefusal("its node " + node + " is unreachable");
            assertThat(lab.dbops("failover", "cache", "--accept", "data-loss")
                            .expect(2)
                            .all())
                    .contains("out-of-service");

            lab.kubectl("taint", "node", node, "node.kubernetes.io/out-of-service=nodeshutdown:NoExecute");
            outages.awaitRefusal("data-loss");
            outages.failOver("--candidate", "cache-1", "--accept", "data-loss");
        } finally {
            lab.kubectl("delete", "node", node);
        }
        lab.kubectl(
                "patch",
                "statefulset",
                "cache",
                "-p",
                "{\"spec\": {\"template\": {\"spec\": {\"nodeSelector\": null}}}}");
        outages.staysFenced("cache-0");
        outages.failOver("--rejoin", "cache-0", "--accept", "data-loss");
        hasOneWriter("cache-1");
    }

    private void cutOff(String replica) {
        redis(replica, "config set masterauth wrong");
        redis(replica, "client kill type master");
    }

    private void hasOneWriter(String primary) {
        assertThat(outages.members(pod -> redis(pod, "set probe 1 xx").isEmpty()))
                .containsExactly(primary);
        assertThat(outages.members(pod -> redis(pod, "-p 26379 sentinel get-master-addr-by-name cache")
                        .startsWith(primary + ".")))
                .hasSize(3);
    }

    private String redis(String pod, String command) {
        return lab.exec(pod, "redis-cli " + command);
    }
}
