package dev.dbops.e2e.chaos;

import dev.dbops.e2e.conformance.MongoWitness;
import dev.dbops.e2e.conformance.MySqlWitness;

/** One of the lab's databases, and how to judge it by its own word, without dbops. Each script runs in a member. */
public enum Subject {
    PG("pg", "patroni", "postgresql", "work_mem"),
    CACHE("cache", "sentinel", "redis", "slowlog-max-len"),
    KV("kv", "etcd", "etcd", "ETCD_SNAPSHOT_COUNT"),
    MONGO("mongo", "mongodb", "mongodb", "operationProfiling.slowOpThresholdMs"),
    MYSQL("mysql", "mysql", "mysql", "wait_timeout");

    static final String PSQL = "psql -h /tmp -U postgres -qAt";

    public final String cluster;
    final String manifest;
    final String container;
    final String setting;

    Subject(String cluster, String manifest, String container, String setting) {
        this.cluster = cluster;
        this.manifest = manifest;
        this.container = container;
        this.setting = setting;
    }

    /** Prints "primary", or "replica" where it follows one. */
    String roleScript() {
        return switch (this) {
            case PG -> PSQL + """
                     -c "select case when pg_is_in_recovery() then coalesce(\
                    (select 'replica' from pg_stat_wal_receiver where status = 'streaming'), 'adrift') else 'primary' end"
                    """;
            case CACHE -> """
                    redis-cli info replication | awk '/^role:master/ {print "primary"} /^master_link_status:up/ {print "replica"}'
                    """;
            case KV -> """
                    curl -fsS localhost:2379/metrics | awk '/^etcd_server_has_leader 1/ {led=1} /^etcd_server_is_leader 1/ {leads=1} \
                    END {print leads ? "primary" : led ? "replica" : "adrift"}'
                """;
            case MONGO ->
                MongoWitness.LAB.command(
                        "h = db.hello(); h.isWritablePrimary ? 'primary' : h.secondary && h.primary ? 'replica' : 'adrift'");
            case MYSQL ->
                MySqlWitness.command(MySqlWitness.STANDING) + " | sed 's/PRIMARY/primary/; s/FOLLOWING/replica/'";
        };
    }

    /** Prints the setting's value in effect. */
    String settingScript() {
        return switch (this) {
            case PG -> PSQL + " -c \"select setting from pg_settings where name = 'work_mem'\"";
            case CACHE -> "redis-cli config get slowlog-max-len | tail -1";
            case KV -> "tr '\\0' '\\n' </proc/$(" + processScript() + ")/environ | sed -n 's/^ETCD_SNAPSHOT_COUNT=//p'";
            case MONGO -> MongoWitness.LAB.command("db.getProfilingStatus().slowms");
            case MYSQL -> MySqlWitness.command("SELECT @@global.wait_timeout");
        };
    }

    /** Prints OK once a write has been acknowledged. */
    public String writeScript() {
        return switch (this) {
            case PG -> PSQL + " -c 'create table if not exists probe (); insert into probe default values' && echo OK";
            case CACHE -> "redis-cli set probe 1";
            case KV -> "etcdctl --command-timeout 20s put probe 1";
            case MONGO -> MongoWitness.LAB.command("db.getSiblingDB('probe').probe.insertOne({}); 'OK'");
            case MYSQL ->
                MySqlWitness.command(
                        "CREATE DATABASE IF NOT EXISTS probe; CREATE TABLE IF NOT EXISTS probe.probe (id SERIAL); INSERT INTO probe.probe VALUES (); SELECT 'OK'");
        };
    }

    /** Prints the ids of this member's database processes. Patroni's first process is only an init. */
    String processScript() {
        return switch (this) {
            case PG -> "pgrep -x 'patroni|postgres' | grep -vx 1";
            case CACHE -> "pgrep -P 0 -x redis-server";
            case KV -> "pgrep -P 0 -x etcd";
            case MONGO -> "pgrep -P 0 -x mongod";
            case MYSQL -> "pgrep -P 0 -x mysqld";
        };
    }

    /** It has an image of its own, and a round of it takes the processor time of two others. */
    boolean heavy() {
        return this == MONGO || this == MYSQL;
    }
}
