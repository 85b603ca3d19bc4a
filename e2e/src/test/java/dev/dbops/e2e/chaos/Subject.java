package dev.dbops.e2e.chaos;

/** One of the lab's databases, and how to judge it by its own word, without dbops. Each script runs in a member. */
enum Subject {
    PG(
            "pg",
            "patroni",
            "postgresql",
            "work_mem",
            """
            psql -h /tmp -U postgres -qAtc "select case when pg_is_in_recovery() \
            then coalesce((select 'replica' from pg_stat_wal_receiver where status = 'streaming'), 'adrift') else 'primary' end"
            """,
            "psql -h /tmp -U postgres -qAtc \"select setting from pg_settings where name = 'work_mem'\""),
    CACHE(
            "cache",
            "sentinel",
            "redis",
            "slowlog-max-len",
            "redis-cli info replication | awk '/^role:master/ {print \"primary\"} /^master_link_status:up/ {print \"replica\"}'",
            "redis-cli config get slowlog-max-len | tail -1"),
    KV(
            "kv",
            "etcd",
            "etcd",
            "ETCD_SNAPSHOT_COUNT",
            """
            curl -fsS localhost:2379/metrics | awk '/^etcd_server_has_leader 1/ {led=1} /^etcd_server_is_leader 1/ {leads=1} \
            END {print leads ? "primary" : led ? "replica" : "adrift"}'
            """,
            "tr '\\0' '\\n' </proc/1/environ | sed -n 's/^ETCD_SNAPSHOT_COUNT=//p'");

    final String cluster;
    final String manifest;
    final String container;
    final String setting;
    final String roleScript;
    final String settingScript;

    Subject(
            String cluster,
            String manifest,
            String container,
            String setting,
            String roleScript,
            String settingScript) {
        this.cluster = cluster;
        this.manifest = manifest;
        this.container = container;
        this.setting = setting;
        this.roleScript = roleScript;
        this.settingScript = settingScript;
    }
}
