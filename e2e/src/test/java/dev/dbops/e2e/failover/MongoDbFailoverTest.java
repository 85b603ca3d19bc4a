package dev.dbops.e2e.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A replica set has lost two of its three members. */
class MongoDbFailoverTest {
    private final Lab lab = new Lab();
    private final Outages outages = new Outages(lab, "mongo");

    @AfterEach
    void delete() {
        outages.close();
    }

    @Test
    void theLostMajorityHadWritesAndElectionsOfItsOwn() {
        lab.with("mongo", Lab.manifest("mongodb"));
        lab.kubectl("wait", "--for=condition=Complete", "job/found-mongo", "--timeout=3m");
        lab.dbops("switchover", "mongo", "--candidate", "mongo-0").expect(0);
        mongo("mongo-0", "db.t.insertOne({_id: 'kept'}, {writeConcern: {w: 3}})");
        outages.strand("mongo-2");
        Shell.eventually(() -> assertThat(mongo(
                        "mongo-1",
                        "try { db.adminCommand({replSetStepUp: 1}) } catch (later) {}; db.hello().isWritablePrimary"))
                .isEqualTo("true"));
        mongo("mongo-1", "db.t.insertOne({_id: 'lost'}, {writeConcern: {w: 'majority'}})");
        outages.strand("mongo-0", "mongo-1");
        lab.kubectl("delete", "pod", "mongo-2");

        outages.awaitRefusal("any writes that reached only mongo-0, mongo-1");
        assertThat(lab.dbops("describe", "mongo").expect(0).out())
                .contains("NO PRIMARY", "1 of 3 votes", "Position of mongo-2: optime");
        outages.failOver("--accept", "data-loss");

        mongo("mongo-2", "db.t.insertOne({_id: 'after'}, {writeConcern: {w: 'majority'}})");
        outages.staysFenced("mongo-0", "mongo-1");
        assertThat(outages.onVolumeOf("mongo-1", "lab.local/mongodb:1", """
                cp -a /data /tmp/copy && mongod --dbpath /tmp/copy --setParameter recoverFromOplogAsStandalone=true --fork --logpath /tmp/log >/dev/null &&
                mongosh --quiet --eval 'db.t.distinct("_id").join()'""")).isEqualTo("kept,lost");

        outages.failOver("--rejoin", "mongo-0", "--rejoin", "mongo-1", "--accept", "data-loss");
        assertThat(mongo("mongo-2", "rs.conf().members.map(each => each.priority).join()"))
                .isEqualTo("1,1,1");
        assertThat(outages.members(
                        pod -> mongo(pod, "db.hello().isWritablePrimary").equals("true")))
                .containsExactly("mongo-2");
        assertThat(outages.members(
                        pod -> mongo(pod, "db.getMongo().setReadPref('nearest'); db.t.distinct('_id').join()")
                                .equals("after,kept")))
                .hasSize(3);
        Shell.eventually(() ->
                assertThat(mongo("mongo-2", "rs.status().votingMembersCount")).isEqualTo("3"));
    }

    private String mongo(String pod, String script) {
        return lab.kubectl(
                "exec",
                pod,
                "--",
                "mongosh",
                "--quiet",
                "-u",
                "root",
                "-p",
                "lab-only-password",
                "--authenticationDatabase",
                "admin",
                "--eval",
                script);
    }
}
