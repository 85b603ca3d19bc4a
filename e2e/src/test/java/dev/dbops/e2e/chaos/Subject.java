package dev.dbops.e2e.chaos;

import dev.dbops.e2e.Lab;
import dev.dbops.e2e.conformance.PlainSubjects;
import java.util.List;
import java.util.Locale;

/** One of the lab's databases, in one topology. */
public enum Subject {
    PG(Database.POSTGRES, 3),
    /** Patroni behind two PgBouncers. */
    POOLED(Database.POSTGRES, 2),
    CACHE(Database.REDIS, 3),
    KV(Database.ETCD, 3),
    MONGO(Database.MONGODB, 3),
    MYSQL(Database.MYSQL_GROUP, 3),
    /** The only one in a Deployment. */
    PG_ALONE(Database.POSTGRES, 1),
    PG_FIXED(Database.POSTGRES, 2),
    MYSQL_ALONE(Database.MYSQL_CLASSIC, 1),
    MYSQL_FIXED(Database.MYSQL_CLASSIC, 2),
    MARIADB_ALONE(Database.MYSQL_CLASSIC, 1),
    REDIS_ALONE(Database.REDIS, 1);

    public final String cluster;
    final Database database;
    final int members;

    Subject(Database database, int members) {
        this.cluster = database.cluster;
        this.database = database;
        this.members = members;
    }

    /** Prints OK once a write has been acknowledged. */
    public String writeScript() {
        return database.writeScript();
    }

    String manifest() {
        return switch (this) {
            case PG -> Lab.manifest("patroni");
            case POOLED -> Variation.edit(PG.manifest(), "replicas: 3", "replicas: 2");
            case CACHE -> Lab.manifest("sentinel");
            case KV -> Lab.manifest("etcd");
            case MONGO -> Lab.manifest("mongodb");
            case MYSQL -> Lab.manifest("mysql");
            // In a pod that shares its processes, the first is not the server.
            case PG_ALONE -> Variation.edit(Lab.manifest("postgres"), "kill -INT 1", "pkill -INT -o -x postgres");
            case PG_FIXED -> Lab.manifest("postgres-streaming");
            case MYSQL_ALONE -> PlainSubjects.ONE_MYSQL.yaml();
            case MYSQL_FIXED -> Lab.manifest("mysql-classic");
            case MARIADB_ALONE -> Lab.manifest("mariadb");
            case REDIS_ALONE -> PlainSubjects.ONE_REDIS.yaml();
        };
    }

    /** As kubectl names it. */
    String workload() {
        return (this == PG_ALONE ? "deployment/" : "statefulset/") + cluster;
    }

    /** How the ledger reaches it. Through a migration, only a Service leads to the right cluster. */
    List<String> ledgerFlags(boolean migrates) {
        return switch (this) {
            case POOLED -> List.of("--host=pgbouncer");
            case PG -> migrates ? List.of("--host=pg-primary") : List.of();
            case PG_ALONE, PG_FIXED -> List.of("--host=pg-primary");
            case CACHE, KV, MONGO, MYSQL -> List.of();
            case MYSQL_ALONE, MYSQL_FIXED, MARIADB_ALONE, REDIS_ALONE ->
                List.of("--fixed", "--host=" + cluster + "-0." + cluster + "-members");
        };
    }

    /** Whether its primary can move. Otherwise the deployment fixes the roles. */
    boolean managed() {
        return switch (this) {
            case PG, POOLED, CACHE, KV, MONGO, MYSQL -> true;
            default -> false;
        };
    }

    boolean patroni() {
        return this == PG || this == POOLED;
    }

    /** A round of it takes the processor time of two others. */
    boolean heavy() {
        return this == MONGO || this == MYSQL;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
