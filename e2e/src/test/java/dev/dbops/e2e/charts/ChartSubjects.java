package dev.dbops.e2e.charts;

import dev.dbops.e2e.conformance.ClassicMySqlWitness;
import dev.dbops.e2e.conformance.EtcdWitness;
import dev.dbops.e2e.conformance.LabSubjects;
import dev.dbops.e2e.conformance.MongoWitness;
import dev.dbops.e2e.conformance.PlainSubjects;
import dev.dbops.e2e.conformance.PostgresWitness;
import dev.dbops.e2e.conformance.RedisWitness;
import dev.dbops.e2e.conformance.Subject;
import dev.dbops.e2e.conformance.Subject.Client;
import dev.dbops.e2e.conformance.Subject.Names;
import dev.dbops.e2e.conformance.Subject.Operation;
import dev.dbops.e2e.conformance.Subject.Setting;
import dev.dbops.e2e.conformance.Subject.Settings;
import java.util.Map;
import java.util.Optional;

/** How to reach and question what each Helm chart installs. Each skips the test where its chart is absent. */
final class ChartSubjects {
    static final Setting MAXMEMORY = new Setting("maxmemory", "100000000");

    private static final String PASSWORD = "lab-only-password";
    private static final Settings REDIS = new Settings(MAXMEMORY, new Setting("databases", "20"));

    private ChartSubjects() {}

    static Subject redisHa(Chart chart) {
        Chart.fetched(chart.name());
        return new Subject(
                chart,
                new Names("ha", "ha-redis-ha-server", "redis"),
                Client.of("cache", "--host", "ha-redis-ha-announce-{}", "--master", "mymaster"),
                new RedisWitness("redis-cli"),
                REDIS,
                "lab.local/alpine-like/redis:2",
                Map.of(Operation.SCALE_OUT, "there is none for ha-redis-ha-server-3"));
    }

    static Subject bitnamiRedis(Chart chart) {
        Chart.fetched(chart.name());
        return new Subject(
                chart,
                new Names("bn", "bn-redis-node", "redis"),
                Client.of(
                        "cache",
                        "--host=bn-redis-node-{}.bn-redis-headless",
                        "--master=mymaster",
                        "--password=" + PASSWORD,
                        "--sentinel-password=" + PASSWORD),
                new RedisWitness("REDISCLI_AUTH=" + PASSWORD + " redis-cli"),
                REDIS,
                "lab.local/bitnami/redis:2",
                Map.of());
    }

    /** The chart gives etcd its settings as variables in the pod template, where reconfigure does not go. */
    static Subject bitnamiEtcd(Chart chart) {
        Chart.fetched(chart.name());
        String noFile = "mounts no ConfigMap";
        return new Subject(
                chart,
                new Names("kv", "kv-etcd", "etcd"),
                Client.of("kv", "--host=kv-etcd-{}.kv-etcd-headless", "--password=" + PASSWORD),
                new EtcdWitness("http", Optional.of(PASSWORD)),
                new Settings(EtcdWitness.QUOTA, EtcdWitness.QUOTA),
                "lab.local/bitnami/etcd:2",
                Map.of(Operation.RECONFIGURE_LIVE, noFile, Operation.RECONFIGURE_BY_RESTART, noFile));
    }

    static Subject bitnamiMongodb(Chart chart) {
        Chart.fetched(chart.name());
        return new Subject(
                chart,
                new Names("bn", "bn-mongodb", "mongodb"),
                Client.of("mongo", "--host=bn-mongodb-{}.bn-mongodb-headless"),
                MongoWitness.LAB,
                LabSubjects.MONGODB_SETTINGS,
                "lab.local/bitnami/mongodb:2",
                Map.of());
    }

    static Subject bitnamiPostgresql(Chart chart) {
        Chart.fetched(chart.name());
        return new Subject(
                chart,
                new Names("bn", "bn-postgresql", "postgresql"),
                Client.of("pg", "--host=bn-postgresql"),
                new PostgresWitness("PGPASSWORD=" + PASSWORD + " psql -h 127.0.0.1 -U postgres"),
                PlainSubjects.POSTGRES_SETTINGS,
                "lab.local/bitnami/postgresql:2",
                PlainSubjects.STANDALONE);
    }

    static Subject bitnamiMysql(Chart chart) {
        Chart.fetched(chart.name());
        return new Subject(
                chart,
                new Names("bn", "bn-mysql", "mysql"),
                Client.of("mysql", "--fixed", "--host=bn-mysql"),
                new ClassicMySqlWitness("MYSQL_PWD=" + PASSWORD + " mysql -u root"),
                PlainSubjects.MYSQL_SETTINGS,
                "lab.local/bitnami/mysql:2",
                PlainSubjects.STANDALONE);
    }
}
