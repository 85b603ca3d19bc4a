package dev.dbops.e2e.chaos;

import dev.dbops.e2e.conformance.MongoWitness;
import dev.dbops.e2e.conformance.MySqlWitness;

/** How to judge a database by its own word, without dbops. Each script runs in a member. */
enum Database {
    POSTGRES("pg", "postgresql", "work_mem"),
    REDIS("cache", "redis", "slowlog-max-len"),
    ETCD("kv", "etcd", "ETCD_SNAPSHOT_COUNT"),
    MONGODB("mongo", "mongodb", "operationProfiling.slowOpThresholdMs"),
    MYSQL_GROUP("mysql", "mysql", "wait_timeout"),
    /** MySQL or MariaDB, in no group. */
    MYSQL_CLASSIC("mysql", "mysql", "wait_timeout");

    static final String PSQL = "psql -h /tmp -U postgres -qAt";

    final String cluster;
    final String container;
    final String setting;

    Database(String cluster, String container, String setting) {
        this.cluster = cluster;
        this.container = container;
        this.setting = setting;
    }

    /** Prints "primary", or "replica" where it follows one. */
    String roleScript() {
        return switch (this) {
            case POSTGRES -> PSQL + """
                     -c "select case when pg_is_in_recovery() then coalesce(\
                    (select 'replica' from pg_stat_wal_receiver where status = 'streaming'), 'adrift') else 'primary' end"
                    """;
            case REDIS -> """
                    redis-cli info replication | awk '/^role:master/ {print "primary"} /^master_link_status:up/ {print "replica"}'
                    """;
            case ETCD -> """
                    curl -fsS localhost:2379/metrics | awk '/^etcd_server_has_leader 1/ {led=1} /^etcd_server_is_leader 1/ {leads=1} \
                    END {print leads ? "primary" : led ? "replica" : "adrift"}'
                """;
            case MONGODB ->
                MongoWitness.LAB.command(
                        "h = db.hello(); h.isWritablePrimary ? 'primary' : h.secondary && h.primary ? 'replica' : 'adrift'");
            case MYSQL_CLASSIC -> "status=$(" + MySqlWitness.command("SHOW REPLICA STATUS") + """
                     --column-names -E) && echo "$status" | awk '/_(IO|SQL)_Running:/ {threads++} /_(IO|SQL)_Running: Yes/ {running++} \
                    END {print !threads ? "primary" : running == 2 ? "replica" : "adrift"}'
                    """;
            case MYSQL_GROUP ->
                MySqlWitness.command(MySqlWitness.STANDING) + " | sed 's/PRIMARY/primary/; s/FOLLOWING/replica/'";
        };
    }

    /** Prints the setting's value in effect. */
    String settingScript() {
        return switch (this) {
            case POSTGRES -> PSQL + " -c \"select setting from pg_settings where name = 'work_mem'\"";
            case REDIS -> "redis-cli config get slowlog-max-len | tail -1";
            case ETCD ->
                "tr '\\0' '\\n' </proc/$(" + processScript() + ")/environ | sed -n 's/^ETCD_SNAPSHOT_COUNT=//p'";
            case MONGODB -> MongoWitness.LAB.command("db.getProfilingStatus().slowms");
            case MYSQL_GROUP, MYSQL_CLASSIC -> MySqlWitness.command("SELECT @@global.wait_timeout");
        };
    }

    /** Prints OK once a write has been acknowledged. A migration needs a key, and blocks even CREATE IF NOT EXISTS. */
    String writeScript() {
        return switch (this) {
            case POSTGRES ->
                "{ " + PSQL + " -c 'insert into probe default values' 2>/dev/null || " + PSQL
                        + " -c 'create table probe (id uuid primary key default gen_random_uuid()); insert into probe default values'; } && echo OK";
            case REDIS -> "redis-cli set probe 1";
            case ETCD -> "etcdctl --command-timeout 20s put probe 1";
            case MONGODB -> MongoWitness.LAB.command("db.getSiblingDB('probe').probe.insertOne({}); 'OK'");
            // A replica's read_only does not bind root.
            case MYSQL_CLASSIC ->
                MySqlWitness.command("SELECT @@read_only") + " | grep -qx 0 && " + MYSQL_GROUP.writeScript();
            case MYSQL_GROUP ->
                MySqlWitness.command(
                        "CREATE DATABASE IF NOT EXISTS probe; CREATE TABLE IF NOT EXISTS probe.probe (id SERIAL); INSERT INTO probe.probe VALUES (); SELECT 'OK'");
        };
    }

    /** Prints the ids of this member's database processes. Patroni's first process is only an init. */
    String processScript() {
        return switch (this) {
            case POSTGRES -> "pgrep -x 'patroni|postgres' | grep -vx 1";
            case REDIS -> "pgrep -P 0 -x redis-server";
            case ETCD -> "pgrep -P 0 -x etcd";
            case MONGODB -> "pgrep -P 0 -x mongod";
            case MYSQL_GROUP, MYSQL_CLASSIC -> "pgrep -P 0 -x 'mysqld|mariadbd'";
        };
    }

    /** Gives a replica whatever {@link #copyScript} needs to tell its data from a fresh copy. */
    String markScript() {
        return this == REDIS
                ? "printf '%s\\n' 'config set replica-read-only no' 'set stray 1' 'config set replica-read-only yes' | redis-cli"
                : "true";
    }

    /** Prints something that changes when this member's data is replaced by a fresh copy, and not when it restarts. */
    String copyScript() {
        String birth = "stat -c '%i %w' ";
        return switch (this) {
            case POSTGRES -> birth + "${PGDATA:-/data/pgdata}/PG_VERSION";
            case REDIS -> "redis-cli exists stray";
            case ETCD -> birth + "/data/etcd/member/wal/*.wal";
            case MONGODB -> birth + "/data/db/WiredTiger";
            case MYSQL_GROUP, MYSQL_CLASSIC -> birth + "/var/lib/mysql/data/mysql.ibd";
        };
    }
}
