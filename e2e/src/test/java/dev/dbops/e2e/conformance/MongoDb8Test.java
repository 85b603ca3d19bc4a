package dev.dbops.e2e.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** A MongoDB 8.3 replica set, under a client that writes with w: 1. */
class MongoDb8Test extends Conformance {
    private static final MongoWitness MONGO = MongoWitness.LAB;

    @Override
    protected Subject subject() {
        return LabSubjects.mongodb(Manifest.of("mongodb"));
    }

    @Test
    void tenSwitchoversInARow() {
        database.switchesOver(10);
    }

    @Test
    void aReplicaIsRebuiltWhetherItServesOrCannotStart() {
        MONGO.eval(database.primaryOfWhole(), "db.getSiblingDB('app').kept.insertOne({})");
        Member serving = database.replicas().get(0);
        serving.sh(
                "cd /data/db && mkdir saved && cp collection-*.wt saved && touch collection-99-1.wt notes.txt saved/notes.txt");

        database.losesNothing(
                "rebuild",
                () -> database.dbops("rebuild", "--member", serving.name()).expect(0));

        serving.sh("cd /data/db && test ! -e collection-99-1.wt && ls notes.txt saved/notes.txt saved/collection-*.wt");
        assertThat(MONGO.eval(database.rebuildsRuined("/data/db"), "db.getSiblingDB('app').kept.countDocuments()"))
                .isEqualTo("1");
    }

    @Test
    void settingsAreCheckedByMongodItself() {
        database.isRefused("Unrecognized option: net.maxConnections", "reconfigure", "--set", "net.maxConnections=5");
        database.isRefused("Unknown --setParameter", "reconfigure", "--set", "setParameter.noSuchThing=1");
        database.isRefused("net.maxIncomingConnections", "reconfigure", "--set", "net.maxIncomingConnections=many");
        database.isRefused("Unrecognized option: constructor", "reconfigure", "--set", "constructor=1");
        database.isRefused("immutable", "reconfigure", "--set", "storage.dbPath=/elsewhere");
        Map<String, String> pods = database.uids();

        database.dbops(
                        "reconfigure",
                        "--set",
                        "setParameter.cursorTimeoutMillis=700000",
                        "--set",
                        "storage.wiredTiger.engineConfig.cacheSizeGB=0.3",
                        "--set",
                        "replication.oplogSizeMB=1200")
                .expect(0);

        assertThat(database.uids()).isEqualTo(pods);
        assertThat(
                        MONGO.eval(
                                database.replicas().get(0),
                                "print(Number(db.runCommand({getParameter: 1, cursorTimeoutMillis: 1}).cursorTimeoutMillis),"
                                        + " db.serverStatus().wiredTiger.cache['maximum bytes configured'] >> 20, db.getReplicationInfo().configuredLogSizeMB)"))
                .isEqualTo("700000 307 1200");
    }
}
