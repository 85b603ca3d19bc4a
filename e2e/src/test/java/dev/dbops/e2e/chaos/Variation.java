package dev.dbops.e2e.chaos;

/** One way in which people deploy a database differently from e2e/clusters, as a change to the manifest's text. */
public enum Variation {
    ONE_MEMBER,
    TWO_MEMBERS,
    /** The data is on an emptyDir. */
    NO_VOLUME,
    /** Redis keeps no append-only file, and saves as it shuts down. */
    SNAPSHOTS_ONLY,
    /** A PodDisruptionBudget with maxUnavailable 1. */
    BUDGET,
    /** The first member is left out of rolling updates. */
    PARTITION,
    STRICT_SYNC,
    /** Ready lags behind the truth, both ways. */
    SLOW_PROBES,
    /** A busy Redis is not Ready for over a minute before its Sentinels give up on it. */
    SLOW_FAILOVER;

    public boolean suits(Subject subject) {
        return switch (this) {
            case ONE_MEMBER, TWO_MEMBERS, PARTITION -> subject.members == 3;
            case NO_VOLUME -> subject.members == 3 || subject == Subject.PG_FIXED || subject == Subject.REDIS_ALONE;
            case SNAPSHOTS_ONLY -> subject.database == Database.REDIS;
            case BUDGET, SLOW_PROBES -> true;
            case STRICT_SYNC -> subject == Subject.PG;
            case SLOW_FAILOVER -> subject == Subject.CACHE;
        };
    }

    String apply(Subject subject, String yaml) {
        return switch (this) {
            case ONE_MEMBER -> members(subject, yaml, 1);
            case TWO_MEMBERS -> members(subject, yaml, 2);
            case NO_VOLUME ->
                edit(
                        edit(yaml, "  volumeClaimTemplates:\n(    .*\n)+", ""),
                        "volumes: \\[",
                        "$0{name: data, emptyDir: {}}, ");
            case SNAPSHOTS_ONLY -> edit(yaml, "appendonly yes", "appendonly no");
            case BUDGET -> yaml + """
                    ---
                    apiVersion: policy/v1
                    kind: PodDisruptionBudget
                    metadata: {name: NAME}
                    spec: {maxUnavailable: 1, selector: {matchLabels: {app.kubernetes.io/instance: NAME}}}
                    """.replace("NAME", subject.cluster);
            case PARTITION ->
                edit(
                        yaml,
                        "  serviceName:",
                        "  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}\n$0");
            case STRICT_SYNC -> edit(yaml, "dcs: \\{", "$0synchronous_mode: true, synchronous_mode_strict: true, ");
            case SLOW_PROBES -> edit(yaml, "periodSeconds: \\d+", "initialDelaySeconds: 5, periodSeconds: 5");
            case SLOW_FAILOVER ->
                edit(
                        edit(yaml, "down-after-milliseconds cache \\d+", "down-after-milliseconds cache 90000"),
                        "\\[redis-cli, ping]",
                        "[sh, -c, 'redis-cli ping | grep -qx PONG']");
        };
    }

    private static String members(Subject subject, String yaml, int count) {
        String fewer = edit(yaml, "replicas: 3", "replicas: " + count);
        return switch (subject) {
            case CACHE -> count == 1 ? edit(fewer, "(monitor cache \\S+ 6379) 2", "$1 1") : fewer;
            case KV -> edit(fewer, ",kv-" + count + "=\\S+", "");
            case MONGO, MYSQL -> edit(fewer, "(founders ?= ?)3", "$1" + count);
            default -> fewer;
        };
    }

    /** Fails where the manifest has moved on, rather than deploying it unvaried. */
    static String edit(String yaml, String pattern, String replacement) {
        String edited = yaml.replaceFirst(pattern, replacement);
        if (edited.equals(yaml)) {
            throw new IllegalStateException("the manifest has no " + pattern);
        }
        return edited;
    }
}
