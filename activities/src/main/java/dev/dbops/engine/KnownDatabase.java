package dev.dbops.engine;

import dev.dbops.container.Containers;
import dev.dbops.container.Invocation;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The programs that are known to hold data and to replicate it, whether or not dbops has an engine for them. */
public enum KnownDatabase {
    POSTGRESQL(
            "PostgreSQL",
            "postgres|postmaster|pg_ctl|pg_autoctl|repmgrd|stolon-keeper",
            "(crunchy-|percona-distribution-|percona-|supabase-)?postgres(ql)?(-repmgr|-ha|-gis|-\\d.*)?|postgis|timescaledb(-ha|-postgis)?|pgvector|pgvecto-rs|vchord-postgres|citus|paradedb|pgautoupgrade|pg_auto_failover"),
    REDIS(
            "Redis",
            "(redis|valkey|keydb)-server|redis-stack-server",
            "(redis|valkey)(-cluster|-stack|-stack-server|-bundle)?|keydb"),
    MYSQL(
            "MySQL",
            "mysqld|mysqld_safe|mariadbd|mariadbd-safe",
            "mysql(-server|-cluster|-\\d.*)?|mysql/(community|enterprise)-(server|cluster)|mariadb(-galera|-\\d.*)?|percona(-server|-xtradb-cluster)?"),
    MONGODB("MongoDB", "mongod", "mongo(db)?(-sharded|-community-server|-enterprise-server)?|percona-server-mongodb"),
    ETCD("etcd", "etcd", "etcd"),
    KAFKA("Kafka", "kafka-server-start(\\.sh)?|redpanda", "(cp-)?kafka(-native)?|cp-server|redpanda"),
    ZOOKEEPER(
            "ZooKeeper",
            "zkServer(\\.sh)?|zookeeper-server-start(\\.sh)?|start-zookeeper",
            "(cp-|kubernetes-)?zookeeper"),
    RABBITMQ("RabbitMQ", "rabbitmq-server", "rabbitmq"),
    ELASTICSEARCH("Elasticsearch", "elasticsearch|opensearch", "elasticsearch(-oss)?|opensearch"),
    VAULT("Vault", "(vault|bao) server", "vault(-enterprise)?|openbao"),
    CONSUL("Consul", "consul agent", "consul(-enterprise)?"),
    HAZELCAST("Hazelcast", "hz-start|hz start", "hazelcast(-enterprise)?"),
    CASSANDRA("Cassandra", "cassandra|scylla", "cassandra|cass-management-api|scylla(-enterprise)?"),
    CLICKHOUSE("ClickHouse", "clickhouse-(server|keeper)", "clickhouse(-server|-keeper)?"),
    COCKROACHDB("CockroachDB", "cockroach start(-single-node)?", "cockroach"),
    NATS("NATS", "nats-server", "nats(-streaming)?"),
    MINIO("MinIO", "minio server", "minio"),
    SQL_SERVER("SQL Server", "sqlservr", "mssql/server|mssql-server.*|azure-sql-edge"),
    OTHER(
            "a database or broker",
            "influxd|neo4j|couchdb|arangod|tikv-server|pd-server|yb-(master|tserver)|dragonfly|qdrant|solr|asd|emqx",
            "influxdb|neo4j|couchdb|couchbase|arangodb|rethinkdb|tikv|yugabyte|dragonfly|qdrant|weaviate|milvus|solr|aerospike(-server.*)?|emqx|pulsar(-all)?|activemq.*|questdb|meilisearch|typesense|surrealdb|ignite|kvrocks|oracle-(xe|free)");

    private final String title;
    private final String programs;
    private final Pattern images;

    KnownDatabase(String title, String programs, String images) {
        this.title = title;
        this.programs = programs;
        this.images = Pattern.compile("(.*/)?(" + images + ")");
    }

    /** Identifies the database from the program that the container starts, or else from its image. A proxy such as PgBouncer is not one. */
    public static Optional<KnownDatabase> in(Container container) {
        List<Invocation> calls = Invocation.of(container);
        boolean routes = calls.stream().anyMatch(call -> call.starts("mongos|mysqlrouter|pgbouncer|pgpool"))
                || Containers.env(container, "MONGODB_SHARDING_MODE").equals(Optional.of("mongos"));
        return Stream.of(values())
                .filter(database -> calls.stream().anyMatch(database::isStartedBy))
                .findFirst()
                .or(() -> ofImage(String.valueOf(container.getImage())).filter(database -> !routes));
    }

    public static Optional<KnownDatabase> ofImage(String image) {
        String name = image.replaceAll("@.*|:[^/]*$", "");
        return Stream.of(values())
                .filter(database -> database.images.matcher(name).matches())
                .findFirst();
    }

    /** Identifies the database from an engine's name, for containers whose command is an HA manager such as Patroni, not the server. */
    public static Optional<KnownDatabase> ofEngine(String name) {
        return name.matches("patroni|postgresql")
                ? Optional.of(POSTGRESQL)
                : name.equals("sentinel") ? Optional.of(REDIS) : Optional.empty();
    }

    /** Whether clients of this database usually write to one primary, so that dbops must know which member that is. */
    public boolean hasPrimary() {
        return this == POSTGRESQL || this == REDIS || this == MYSQL || this == MONGODB;
    }

    public boolean isStartedBy(Container container) {
        return Invocation.of(container).stream().anyMatch(this::isStartedBy);
    }

    /** Returns the container that starts this database, or else the first that has its image. */
    public Optional<Container> containerIn(PodSpec pod) {
        List<Container> containers = pod.getContainers();
        return Stream.concat(
                        containers.stream().filter(this::isStartedBy),
                        containers.stream().filter(this::isImageOf))
                .findFirst();
    }

    /** Returns the name of the database's container in a pod that may be another workload's. {@code usual} is its name in this workload. */
    public String containerIn(Pod pod, String usual) {
        boolean same = pod.getSpec().getContainers().stream()
                .anyMatch(container -> container.getName().equals(usual));
        return same ? usual : containerIn(pod.getSpec()).map(Container::getName).orElse(usual);
    }

    /** Whether the command starts this database's server. Some programs need a subcommand for that, such as "vault server". */
    private boolean isStartedBy(Invocation call) {
        return call.starts(programs)
                || (!call.arguments().isEmpty()
                        && (call.program() + " " + call.arguments().get(0)).matches(programs));
    }

    /** Whether the container has this database's image, and does not use it only as a client or a tool. */
    public boolean isImageOf(Container container) {
        return ofImage(String.valueOf(container.getImage())).equals(Optional.of(this))
                && !Containers.runs(container, "sleep|tail|\\w+dump");
    }

    @Override
    public String toString() {
        return title;
    }
}
