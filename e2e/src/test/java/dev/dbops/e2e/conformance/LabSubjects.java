package dev.dbops.e2e.conformance;

import static java.util.stream.Collectors.joining;

import dev.dbops.e2e.conformance.Subject.Client;
import dev.dbops.e2e.conformance.Subject.Names;
import dev.dbops.e2e.conformance.Subject.Operation;
import dev.dbops.e2e.conformance.Subject.Setting;
import dev.dbops.e2e.conformance.Subject.Settings;
import java.util.Map;
import java.util.Optional;

/** The lab's own databases. */
public final class LabSubjects {
    static final String DEBIAN_12 = "databases";
    static final String DEBIAN_13 = "trixie";

    private LabSubjects() {}

    static Subject postgres(Manifest manifest, String image, String... ledgerFlags) {
        // Patroni 4 labels its leader "primary".
        Manifest labelled = image.equals(DEBIAN_12)
                ? manifest
                : new Manifest(manifest.yaml().replace("role: master", "role: primary"));
        return new Subject(
                labelled.on(image),
                new Names("pg", "pg", "postgresql"),
                Client.of("pg", ledgerFlags),
                new PostgresWitness("psql -h /tmp -U postgres"),
                new Settings(new Setting("work_mem", "16MB"), new Setting("shared_buffers", "48MB")),
                second(image),
                Map.of());
    }

    static Subject redis(Manifest manifest, String image, String cli) {
        return new Subject(
                manifest.on(image),
                new Names("cache", "cache", "redis"),
                Client.of("cache"),
                new RedisWitness(cli),
                new Settings(new Setting("maxmemory", "100000000"), new Setting("databases", "20")),
                second(image),
                Map.of());
    }

    /** Members beyond the third join the running cluster. */
    static Subject etcd(String image) {
        Manifest joining = Manifest.of("etcd").edit("( +)exec etcd ", """
                        $1state=new more=
                        $1[ "\\$(hostname)" != kv-3 ] || state=existing more=,kv-3=http://kv-3.kv-members:2380
                        $1exec etcd --initial-cluster-state \\$state\s""").edit("kv-2.kv-members:2380", "$0\\$more");
        return new Subject(
                joining.on(image),
                new Names("kv", "kv", "etcd"),
                Client.of("kv"),
                new EtcdWitness("http", Optional.empty()),
                new Settings(EtcdWitness.QUOTA, EtcdWitness.QUOTA),
                second(image),
                Map.of(Operation.RECONFIGURE_LIVE, "needs a restart"));
    }

    public static final Settings MONGODB_SETTINGS = new Settings(
            new Setting("operationProfiling.slowOpThresholdMs", "250"),
            new Setting("net.maxIncomingConnections", "900"));

    public static Subject mongodb(Manifest manifest) {
        return new Subject(
                manifest,
                new Names("mongo", "mongo", "mongodb"),
                Client.of("mongo"),
                MongoWitness.LAB,
                MONGODB_SETTINGS,
                second("mongodb"),
                Map.of());
    }

    public static Subject mysql(Manifest manifest) {
        return mysql(manifest, "mysql");
    }

    static Subject mysql(Manifest manifest, String image) {
        return new Subject(
                manifest,
                new Names("mysql", "mysql", "mysql"),
                Client.of("mysql"),
                new MySqlWitness(),
                new Settings(new Setting("max_connections", "180"), new Setting("innodb_read_io_threads", "3")),
                second(image),
                Map.of());
    }

    static String second(String image) {
        return "lab.local/" + image + ":2";
    }
}
