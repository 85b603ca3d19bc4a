package dev.dbops.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Deployed;
import dev.dbops.e2e.conformance.LabSubjects;
import dev.dbops.e2e.conformance.Manifest;
import dev.dbops.e2e.conformance.Member;
import dev.dbops.e2e.conformance.MongoWitness;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Replica sets that are not three equal members. */
class MongoDbTest {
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
        set.isRefused("mongo-1, with 2, would take the primary from it", "switchover", "--candidate", "mongo-2");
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
    void aShardIsRefusedByNameAndAStandaloneServerNeedsNoEngine() {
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
        set.lab.awaitHealthy("mongo");
        assertThat(set.dbops("describe").out()).contains("engine none");
        set.dbops("restart").expect(0);
    }
}
