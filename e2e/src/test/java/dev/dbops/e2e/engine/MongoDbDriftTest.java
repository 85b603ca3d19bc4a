package dev.dbops.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import dev.dbops.e2e.conformance.Deployed;
import dev.dbops.e2e.conformance.LabSubjects;
import dev.dbops.e2e.conformance.Manifest;
import dev.dbops.e2e.conformance.Member;
import dev.dbops.e2e.conformance.MongoWitness;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One replica set, with a folder for each database and a volume for its journal. Each test changes something under it, and puts that back. */
class MongoDbDriftTest {
    private static final MongoWitness MONGO = MongoWitness.LAB;
    private static final String KEY = "labOnlyKeyOfTheReplicaSet";

    private static Deployed set;

    @BeforeAll
    static void deploy() {
        set = new Deployed(
                LabSubjects.mongodb(Manifest.of("mongodb")
                        .edit("      dbPath: /data/db\n", "$0      directoryPerDB: true\n")
                        .edit("  replicas: 3\n", "$0  updateStrategy: {type: OnDelete}\n")
                        .edit(
                                "          ports:",
                                "          resources: {requests: {memory: 64Mi}, limits: {memory: 1Gi}}\n$0")
                        .edit(
                                "mountPath: /data/db}",
                                "$0, {name: journal, mountPath: /data/db/journal}, {name: backups, mountPath: /data/db/backups}")
                        .edit("volumes: \\[", "$0{name: backups, emptyDir: {}}, ")
                        .edit("    - metadata: \\{name: data}\n(.*\n)", "$0    - metadata: {name: journal}\n$1")),
                new Lab(),
                Optional.of("standard"));
        set.lab.kubectl("wait", "--for=condition=Complete", "job/found-mongo", "--timeout=5m");
    }

    @BeforeEach
    void awaitHealth() {
        set.lab.awaitHealthy("mongo");
    }

    @AfterAll
    static void delete() {
        set.close();
    }

    @Test
    void aFileThatWasChangedAndNotLoadedIsJudgedAsTheNextStartWouldReadIt() {
        refusedWith("dbPath: /data/db", "dbPath: /data/db/new", "would start with a different storage.dbPath");
        refusedWith("replSetName: mongo", "replSetName: other", "a different replication.replSetName");
        refusedWith("quiet: true", "quite: true", "Unrecognized option: systemLog.quite");

        set.dbops("restart", "--dry-run").expect(0);
    }

    @Test
    void aChangedKeyIsRefusedAndOnceItIsPutBackARolloutMendsTheMemberThatHadIt() {
        String replica = set.replicas().get(0).name();
        setSecret("key", "anotherKeyOfTheReplicaSet");
        set.isRefused("the key file has changed", "restart");
        set.isRefused("the key file has changed", "scale", "--replicas", "4");
        set.dbops("stop", "--dry-run").expect(0);
        set.lab.kubectl("delete", "pod", replica);
        Shell.eventually(() -> assertThat(set.dbops("describe").out()).contains("a different key file"));

        setSecret("key", KEY);
        set.dbops("rollout").expect(0);

        set.primaryOfWhole();
    }

    @Test
    void aMemberThatIsListedByItsAddressIsNotRestarted() {
        Member replica = set.replicas().get(0);
        Member primary = set.primaryOfWhole();
        String name = replica.name() + ".mongo-members:27017";
        String address = replica.address() + ":27017";
        String rename = "c = rs.conf(); c.members.find(m => m.host === '%s').host = '%s'; rs.reconfig(c).ok";
        MONGO.eval(primary, rename.formatted(name, address));
        set.lab.awaitHealthy("mongo");

        set.isRefused("which its next pod will not have", "restart");

        MONGO.eval(primary, rename.formatted(address, name));
    }

    @Test
    void aRebuildTakesOnlyTheServersOwnFiles() {
        MONGO.eval(set.primaryOfWhole(), "db.getSiblingDB('my-app').kept.insertOne({}, {writeConcern: {w: 3}}); 0");
        Member replica = set.replicas().get(0);
        replica.sh(
                "cd /data/db && mkdir saved && cp admin/*.wt saved && cp admin/*.wt backups && touch saved/notes.txt my.45app/index-99-1.wt");

        set.dbops("rebuild", "--member", replica.name()).expect(0);

        replica.sh("cd /data/db && ls saved/notes.txt saved/*.wt backups/*.wt && test ! -e my.45app/index-99-1.wt");
        assertThat(MONGO.eval(
                        replica,
                        "db.getMongo().setReadPref('nearest'); db.getSiblingDB('my-app').kept.countDocuments()"))
                .isEqualTo("1");
    }

    @Test
    void aLiveChangeIsParsedAndThenProvedByAFreshLogin() {
        set.dbops("reconfigure", "--set", "operationProfiling.slowOpThresholdMs=250")
                .expect(0);

        assertThat(set.dbops("reconfigure", "--set", "net.maxIncomingConnections=many")
                        .expect(2)
                        .err())
                .contains("net.maxIncomingConnections");
    }

    private static void refusedWith(String line, String changed, String words) {
        replaceInFile(line, changed);
        try {
            set.isRefused(words, "restart");
        } finally {
            replaceInFile(changed, line);
        }
    }

    private static void replaceInFile(String text, String by) {
        Lab.API
                .configMaps()
                .inNamespace(set.lab.namespace)
                .withName("mongo-settings")
                .edit(map -> new ConfigMapBuilder(map)
                        .addToData(
                                "mongod.conf", map.getData().get("mongod.conf").replace(text, by))
                        .build());
    }

    private static void setSecret(String key, String value) {
        set.lab.kubectl("patch", "secret", "mongo", "-p", "{\"stringData\": {\"" + key + "\": \"" + value + "\"}}");
    }
}
