package dev.dbops.e2e.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Manifest;
import dev.dbops.kubernetes.Pods;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Replicas of real databases are rebuilt under a writing client. */
class RebuildTest {
    private static final String GARBLE = "-type f -exec sh -c 'head -c 4096 /dev/urandom >\"$1\"' sh {} ';'";

    private final Lab lab = new Lab();

    @AfterEach
    void delete() {
        lab.close();
    }

    @Test
    void postgresql() {
        lab.with(
                "pg",
                Manifest.of("patroni")
                        .edit("pgpass: /tmp/pgpass", "$0\n      basebackup: {max-rate: 4M}")
                        .yaml());
        String primary = lab.primary("pg");
        String replica = replicaOf("pg");
        assertThat(lab.dbops("rebuild", "pg", "--member", primary).expect(2).all())
                .contains("it is the primary");

        // Patroni runs on, beside a PostgreSQL that has stopped or lets nobody in.
        lab.exec(replica, "touch /data/pgdata/old; find /data/pgdata/global " + GARBLE);
        lab.kubectl("delete", "pod", replica);
        rebuildsBroken("pg", replica);
        lab.exec(replica, "test ! -e /data/pgdata/old");

        giveItAnotherClustersFiles(replica);
        rebuildsBroken("pg", replica);

        // One that serves, with enough data for its progress to be seen.
        lab.exec(replica, "touch /data/pgdata/base/old");
        lab.exec(primary, "head -c 80M /dev/zero >/data/pgdata/ballast");
        String id = lab.detach("rebuild", "pg", "--member", replica);
        Shell.eventually(() -> assertThat(lab.status(id).message()).containsPattern("has copied \\d+ MiB of"));
        lab.byId("watch", id).expect(0);
        lab.exec(replica, "test ! -e /data/pgdata/base/old");
        assertThat(lab.primary("pg")).isEqualTo(primary);
        String count = "psql -h /tmp -U postgres -Atc 'select count(*) from ledger'";
        assertThat(lab.exec(replica, count)).isEqualTo(lab.exec(primary, count)).isNotEqualTo("0");
    }

    @Test
    void aPatroniThatWroteToItsDirectoryWhileThatWasBeingEmptiedIsReinitialised() {
        String start =
                "cd /data; [ ! -e race ] || [ -e pgdata/PG_VERSION ] || touch pgdata/postgresql.conf; exec patroni /settings/patroni.yaml";
        lab.with(
                "pg",
                Lab.manifest("patroni").replace("[patroni, /settings/patroni.yaml]", "[sh, -c, '" + start + "']"));
        String replica = replicaOf("pg");
        lab.exec(replica, "touch /data/race");
        giveItAnotherClustersFiles(replica);

        rebuildsBroken("pg", replica);
    }

    @Test
    void redis() {
        lab.with("cache", Lab.manifest("sentinel"));
        String primary = lab.primary("cache");
        String replica = replicaOf("cache");
        lab.exec(primary, "redis-cli set before yes");

        lab.exec(replica, "touch /data/users.acl; find /data/appendonlydir " + GARBLE);
        lab.kubectl("delete", "pod", replica);
        awaitCannotStart(replica);
        rebuildsBroken("cache", replica);
        assertThat(lab.exec(replica, "test -e /data/users.acl && redis-cli get before"))
                .isEqualTo("yes");

        lab.exec(replica, "redis-cli config set replica-read-only no; redis-cli set stray yes");
        assertThat(lab.dbops("rebuild", "cache", "--member", replica).expect(2).err())
                .contains("may hold keys that the primary lacks");
        lab.exec(replica, "redis-cli config set replica-read-only yes");
        lab.apply("""
                {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "none"},
                 "spec": {"maxUnavailable": 0, "selector": {}}}""");
        assertThat(lab.dbops("rebuild", "cache", "--member", replica, "--member-timeout", "3s")
                        .expect(1)
                        .all())
                .contains("PodDisruptionBudget")
                .doesNotContain("Not rolled back");
        assertThat(lab.exec(replica, "redis-cli get stray")).isEqualTo("yes");

        lab.kubectl("delete", "pdb", "none");
        rebuilds("cache", replica);
        assertThat(lab.exec(replica, "redis-cli get stray; redis-cli get before"))
                .isEqualTo("yes");
        assertThat(lab.primary("cache")).isEqualTo(primary);
    }

    @Test
    @Tag("core")
    void etcd() {
        rebuildsEtcd(Manifest.of("etcd"));
    }

    @Test
    void etcd35WithTlsBetweenPeersAndItsDataOnASubPath() {
        String replica = rebuildsEtcd(Manifest.of("etcd")
                .on("trixie")
                .edit("http(://[^ ,]*:2380)", "https$1")
                .edit("exec etcd ", "exec etcd --peer-auto-tls ")
                .edit("mountPath: /data}", "mountPath: /data, subPath: part}"));

        String id = "etcdctl endpoint status | cut -d, -f2";
        String before = lab.exec(replica, id);
        rebuilds("kv", replica);
        assertThat(lab.exec(replica, id)).isNotEqualTo(before);
    }

    private String rebuildsEtcd(Manifest manifest) {
        lab.with("kv", manifest.yaml());
        String replica = replicaOf("kv");
        String other = Stream.of("kv-0", "kv-1", "kv-2")
                .filter(name -> !name.equals(replica) && !name.equals(lab.primary("kv")))
                .findFirst()
                .orElseThrow();
        lab.exec(
                replica,
                "etcdctl put before yes; cp -r /data/etcd/member /data/copy; find /data/copy " + GARBLE
                        + "; mv /data/etcd/member /data/gone; mv /data/copy /data/etcd/member");
        lab.kubectl("delete", "pod", replica);
        awaitCannotStart(replica);

        assertThat(lab.dbops("rebuild", "kv", "--member", other).expect(2).all())
                .containsPattern("no quorum|it is the primary");
        rebuildsBroken("kv", replica);

        assertThat(lab.exec(replica, "etcdctl get before --consistency=s --print-value-only"))
                .isEqualTo("yes");
        assertThat(lab.exec(replica, "etcdctl member list").lines())
                .hasSize(3)
                .allMatch(line -> line.contains(" started") && line.endsWith("false"));
        return replica;
    }

    /** Patroni exits at once on another cluster's files. A clean shutdown would write over their identity. */
    private void giveItAnotherClustersFiles(String replica) {
        lab.exec(
                replica,
                "initdb -D /data/other >/dev/null && pg_ctl -D /data/pgdata stop -m immediate"
                        + " && mv /data/pgdata /data/gone && mv /data/other /data/pgdata");
        lab.kubectl("delete", "pod", replica);
        awaitCannotStart(replica);
    }

    private void rebuildsBroken(String cluster, String replica) {
        Shell.eventually(() -> assertThat(lab.pods(cluster))
                .hasSize(3)
                .allMatch(pod -> !pod.getStatus().getContainerStatuses().isEmpty()));
        assertThat(lab.dbops("clusters", "--unhealthy").expect(1).out()).contains(cluster, replica);
        rebuilds(cluster, replica);
        assertThat(lab.describe(cluster).components())
                .allSatisfy(component -> assertThat(component.problem()).isNull());
    }

    private void rebuilds(String cluster, String replica) {
        Map<String, String> others = new HashMap<>(lab.uids(cluster));
        others.remove(replica);

        lab.ledger.addFlags("--pause", "0.02");
        lab.ledger.losesNothing(cluster, "rebuild", cluster, "--member", replica);

        assertThat(lab.uids(cluster)).containsAllEntriesOf(others);
    }

    private void awaitCannotStart(String name) {
        Shell.eventually(() -> assertThat(Optional.ofNullable(Lab.API
                                .pods()
                                .inNamespace(lab.namespace)
                                .withName(name)
                                .get())
                        .flatMap(Pods::cannotStart))
                .isPresent());
    }

    private String replicaOf(String cluster) {
        return cluster + (lab.primary(cluster).endsWith("-2") ? "-1" : "-2");
    }
}
