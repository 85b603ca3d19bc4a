package dev.dbops.e2e.conformance;

import dev.dbops.e2e.conformance.Subject.Client;
import dev.dbops.e2e.conformance.Subject.Names;
import dev.dbops.e2e.conformance.Subject.Operation;
import dev.dbops.e2e.conformance.Subject.Setting;
import dev.dbops.e2e.conformance.Subject.Settings;
import java.util.Map;

/** The lab's standalone servers, and its replication with fixed roles. */
public final class PlainSubjects {
    public static final Map<Operation, String> REPLICATED =
            Map.of(Operation.SWITCHOVER, "the deployment fixes the roles");
    public static final Map<Operation, String> STANDALONE = Map.of(
            Operation.SWITCHOVER, "the deployment fixes the roles", Operation.SCALE_OUT, "second, empty primary");
    public static final Settings POSTGRES_SETTINGS =
            new Settings(new Setting("work_mem", "16MB"), new Setting("shared_buffers", "48MB"));
    public static final Settings MYSQL_SETTINGS =
            new Settings(new Setting("max_connections", "180"), new Setting("performance_schema_digests_size", "500"));

    public static final Manifest ONE_POSTGRES =
            Manifest.of("postgres-streaming").edit("replicas: 2", "replicas: 1").edit(".*pg_basebackup.*\n", "");
    public static final Manifest ONE_MYSQL =
            Manifest.of("mysql-classic").edit("replicas: 2", "replicas: 1").edit(".*CHANGE REPLICATION.*\n", "");
    public static final Manifest ONE_REDIS = Manifest.of("redis").edit("(?s)---\n[^-]*name: replicas.*", "");
    static final ClassicMySqlWitness MYSQL =
            new ClassicMySqlWitness("MYSQL_PWD=lab-only-password mysql -S /tmp/mysql.sock");

    private PlainSubjects() {}

    static Subject postgres(Manifest manifest, Map<Operation, String> refusals) {
        return new Subject(
                manifest,
                new Names("pg", "pg", "postgresql"),
                Client.of("pg", "--host=pg-0.pg-members"),
                new PostgresWitness("psql -h /tmp -U postgres"),
                POSTGRES_SETTINGS,
                LabSubjects.second(LabSubjects.DEBIAN_12),
                refusals);
    }

    static Subject mysql(Manifest manifest, String image, Map<Operation, String> refusals) {
        return new Subject(
                manifest,
                new Names("mysql", "mysql", "mysql"),
                Client.of("mysql", "--fixed", "--host=mysql-0.mysql-members"),
                MYSQL,
                MYSQL_SETTINGS,
                LabSubjects.second(image),
                refusals);
    }

    static Subject redis() {
        return new Subject(
                ONE_REDIS,
                new Names("cache", "cache", "redis"),
                Client.of("cache", "--fixed", "--host=cache-0.cache-members"),
                new RedisWitness("redis-cli"),
                new Settings(new Setting("maxmemory", "100000000"), new Setting("databases", "20")),
                LabSubjects.second(LabSubjects.DEBIAN_12),
                STANDALONE);
    }
}
