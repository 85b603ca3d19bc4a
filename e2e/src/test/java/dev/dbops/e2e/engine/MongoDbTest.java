package dev.dbops.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.DataPosition;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Deployed;
import dev.dbops.e2e.conformance.LabSubjects;
import dev.dbops.e2e.conformance.Manifest;
import dev.dbops.e2e.conformance.Member;
import dev.dbops.e2e.conformance.MongoWitness;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.registry.Engines;
import dev.dbops.registry.Registry;
import dev.dbops.spi.DataCheck;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Replica sets that are not three equal members. */
class MongoDbTest {
    private static final String CREATE_ROOT =
            "mongosh admin --quiet --eval \"db.createUser({user: 'root', pwd: 'lab-only-password', roles: ['root']})\"";

    private static final MongoWitness MONGO = MongoWitness.LAB;

    private Deployed set;

    @AfterEach
    void delete() {
        set.close();
    }

    private void deploy(Manifest manifest) {
        set = new Deployed(LabSubjects.mongodb(manifest), new Lab(), Optional.of("standard"));
        set.lab.kubectl("wait", "--for=condition=Complete", "job/found-mongo", "--timeout=5m");
        set.lab.awaitHealthy("mongo");
    }

    private Member member(int ordinal) {
        return set.members().get(ordinal);
    }

    private void reconfigure(String change) {
        MONGO.eval(set.primaryOfWhole(), "c = rs.conf(); m = c.members; " + change + "; rs.reconfig(c)");
    }

    @Test
    @Tag("core")
    void aSwitchoverToANamedMemberKeepsWritesAcknowledgedByThePrimaryAlone() {
        deploy(Manifest.of("mongodb"));
        String config = MONGO.eval(member(0), "rs.conf().version");

        set.switchesOver(1);

        assertThat(MONGO.eval(member(0), "rs.conf().version")).isEqualTo(config);
    }

    @Test
    void prioritiesAndMembersThatCannotLeadAreRespected() {
        deploy(Manifest.of("mongodb"));
        set.dbops("switchover", "--candidate", "mongo-0").expect(0);
        reconfigure("m[0].priority = 5; m[1].priority = 2");
        set.isRefused("mongo-1, with 2, would take over as primary", "switchover", "--candidate", "mongo-2");
        reconfigure("Object.assign(m[2], {priority: 0, hidden: true, votes: 0})");
        set.isRefused("mongo-2 is hidden", "switchover", "--candidate", "mongo-2");
        set.isRefused("two votes", "restart");
        reconfigure("Object.assign(m[2], {votes: 1, secondaryDelaySecs: 3600})");
        set.isRefused("mongo-2 is delayed by 1h", "switchover", "--candidate", "mongo-2");

        set.losesNothing("restart, and the primary's return", () -> {
            assertThat(set.dbops("restart", "-o", "json").expect(0).out())
                    .contains("primary-returns", "mongo-0 has the highest priority");
            Shell.eventually(() -> assertThat(set.primaryOfWhole().name()).isEqualTo("mongo-0"));
        });
    }

    @Test
    void withAnArbiterThePlanForeseesThatMajorityWritesStall() {
        deploy(Manifest.of("mongodb").edit("\\{_id, host:", "{_id, arbiterOnly: _id === 2, host:"));
        assertThat(set.dbops("describe").out()).containsPattern("mongo-2 +arbiter");
        set.isRefused("mongo-2 is an arbiter", "switchover", "--candidate", "mongo-2");
        set.dbops("reconfigure", "--set", "operationProfiling.slowOpThresholdMs=250")
                .expect(0);
        set.isRefused("holds no data", "rebuild", "--member", "mongo-2");
        set.isRefused("setDefaultRWConcern", "scale", "--replicas", "5");

        assertThat(set.lab
                        .ledger
                        .whileWriting(
                                "mongo",
                                1,
                                () -> assertThat(set.dbops("restart").expect(0).all())
                                        .contains("w: majority stall"))
                        .path("lost")
                        .asInt(-1))
                .isZero();
    }

    @Test
    void aStopWithAnArbiterAndTheSecondaryDownIsRefusedAndItsRollbackIsNoticed() {
        deploy(
                Manifest.of("mongodb")
                        .edit("\\{_id, host:", "{_id, arbiterOnly: _id === 2, host:")
                        .edit(
                                "command: \\[mongod, .*",
                                "command: [sh, -c, 'while [ -e /data/db/late ]; do sleep 1; done; exec mongod --config /settings/mongod.conf']"));
        set.dbops("switchover", "--candidate", "mongo-0").expect(0);
        member(1).sh("touch /data/db/late; kill 1");
        Shell.eventually(() -> assertThat(set.dbops("describe").out()).contains("mongo-1 is not replicating"));
        MONGO.eval(
                member(0),
                "db.getSiblingDB('app').orders.insertMany(Array.from({length: 500}, () => ({})), {writeConcern: {w: 1}}); 0");

        set.isRefused("data-loss: mongo-1 is not replicating", "stop");

        try (Kubernetes kubernetes = Kubernetes.connect(List.of())) {
            LiveComponent live = new Clusters(kubernetes, Registry.platforms(kubernetes.api(), Engines::recognise))
                    .components(new ClusterRef(set.lab.namespace, "mongo"))
                    .get(0);
            DataCheck check = live.engine().dataCheck().orElseThrow();
            List<DataPosition> recorded =
                    check.positions(live.read(), live.snapshot().component());
            assertThat(check.compare(live.read(), live.snapshot().component(), recorded))
                    .isEqualTo(new DataCheck.Intact());

            member(0).sh("touch /data/db/late");
            set.dbops("stop", "--accept", "data-loss", "--accept", "unchecked").expect(0);
            set.lab.kubectl("scale", "statefulset/mongo", "--replicas=3");
            Shell.eventually(() -> set.lab.exec("mongo-1", "rm -f /data/db/late"));

            Shell.eventually(() -> assertThat(
                            check.compare(live.read(), live.snapshot().component(), recorded))
                    .isInstanceOfSatisfying(
                            DataCheck.Missing.class,
                            missing -> assertThat(missing.what())
                                    .contains("mongo-1, the primary, lacks writes that mongo-0 had")));
        }
    }

    @Test
    void aStandaloneServerThatComesBackEmptyOrLetsNobodyInIsNoSuccess() {
        set = new Deployed(
                LabSubjects.mongodb(
                        Manifest.of("mongodb")
                                .edit("(?s)---\n# Founds.*", "")
                                .edit("replicas: 3", "replicas: 1")
                                .edit(
                                        "    replication:\n.*\n    security:\n.*\n",
                                        "    security:\n      authorization: enabled\n")
                                .edit(
                                        "command: \\[mongod, .*",
                                        "command: [sh, -c, '[ ! -e /data/db/wipe ] || rm -r /data/db/*; exec mongod --config /settings/mongod.conf']")),
                new Lab(),
                Optional.of("standard"));
        Shell.eventually(() -> set.lab.exec("mongo-0", CREATE_ROOT));
        set.dbops("restart").expect(0);

        set.dbops("stop").expect(0);
        setPassword("another-password");
        assertThat(set.dbops("start", "--member-timeout", "40s").expect(1).all())
                .contains("none of the logins in the container was accepted");
        setPassword("lab-only-password");
        set.lab.kubectl("delete", "pod", "mongo-0");
        Shell.eventually(() -> set.lab.exec("mongo-0", MONGO.command("db.version()")));
        set.dbops("start").expect(0);

        member(0).sh("touch /data/db/wipe");
        String before = set.uids().get("mongo-0");
        String id = set.lab.detach("restart", "mongo");
        Shell.eventually(() -> assertThat(set.uids()).containsKey("mongo-0").doesNotContainValue(before));
        Shell.eventually(() -> set.lab.exec("mongo-0", CREATE_ROOT)); // as the official image's entry point would
        assertThat(set.lab.inProcess(List.of("watch", id)).expect(1).all()).contains("mongo-0 started empty");
    }

    private void setPassword(String password) {
        set.lab.kubectl("patch", "secret", "mongo", "-p", "{\"stringData\": {\"password\": \"" + password + "\"}}");
    }

    @Test
    void tlsWithClientCertificatesAndOnlyTheKeyToLogInWith() {
        deploy(Manifest.of("mongodb"));
        String pem = member(0)
                .sh(
                        "cd /tmp && openssl req -x509 -newkey rsa:2048 -nodes -subj /O=lab/CN=mongo -keyout key -out cert 2>/dev/null && cat key cert");
        set.lab.kubectl(
                "patch",
                "secret",
                "mongo",
                "-p",
                Lab.API.getKubernetesSerialization().asJson(Map.of("stringData", Map.of("tls.pem", pem))));
        set.dbops("stop").expect(0);
        set.lab.kubectl("patch", "statefulset", "mongo", "--type=json", "-p", """
                [{"op": "remove", "path": "/spec/template/spec/containers/0/env"},
                 {"op": "add", "path": "/spec/template/spec/containers/0/args", "value": ["--tlsMode=requireTLS", "--tlsAllowInvalidHostnames",
                   "--tlsCertificateKeyFile", "/secrets/tls.pem", "--tlsCAFile=/secrets/tls.pem", "--slowms", "70"]}]""");
        set.dbops("start").expect(0);
        String before = set.lab.primary("mongo");

        set.dbops("switchover").expect(0);

        assertThat(set.lab.primary("mongo")).isNotEqualTo(before);
        set.isRefused("started with a flag", "reconfigure", "--set", "operationProfiling.slowOpThresholdMs=5");
    }

    @Test
    void anUpgradeIsHeldAgainstTheFeatureCompatibilityVersion() {
        Lab.needImage("mongodb");
        deploy(Manifest.of("mongodb").edit("mongodb:1", "mongodb-older:8.0"));
        set.isRefused("feature compatibility version is 8.0", "upgrade", "--image", "mongo:7.0.14");

        set.losesNothing(
                "upgrade from 8.0 to 8.3",
                () -> set.dbops("upgrade", "--image", "lab.local/mongodb:8.3").expect(0));

        assertThat(set.members())
                .allSatisfy(
                        member -> assertThat(MONGO.eval(member, "db.version()")).startsWith("8.3."));
    }

    @Test
    void aShardIsRefusedByNameAndAStandaloneServerIsRestartedAndReconfigured() {
        String noJob = "(?s)---\n# Founds.*";
        set = new Deployed(
                LabSubjects.mongodb(Manifest.of("mongodb")
                        .edit(noJob, "")
                        .edit("/settings/mongod.conf]", "/settings/mongod.conf, --configsvr, --port, '27017']")),
                new Lab(),
                Optional.of("standard"));
        Shell.eventually(() -> assertThat(set.dbops("describe").out()).contains("sharded"));
        set.isRefused("sharded MongoDB cluster", "switchover");
        set.isRefused("role-blind", "restart");
        set.close();

        set = new Deployed(
                LabSubjects.mongodb(Manifest.of("mongodb")
                        .edit(noJob, "")
                        .edit("replicas: 3", "replicas: 1")
                        .edit("    replication:\n.*\n", "")),
                new Lab(),
                Optional.of("standard"));
        Shell.eventually(() -> set.lab.exec("mongo-0", CREATE_ROOT));
        set.lab.awaitHealthy("mongo");
        assertThat(set.dbops("describe").out()).contains("engine mongodb", "healthy", "primary");
        set.dbops("restart").expect(0);
        set.isRefused("second, empty primary", "scale", "--replicas", "2");

        String before = set.uids().get("mongo-0");
        set.dbops("reconfigure", "--set", "operationProfiling.slowOpThresholdMs=250")
                .expect(0);
        assertThat(set.lab.exec("mongo-0", MONGO.command("db.getProfilingStatus().slowms")))
                .contains("250");
        assertThat(set.uids()).containsEntry("mongo-0", before);
    }
}
