package dev.dbops.e2e;

import java.util.List;

/** Talks to the lab's pg cluster behind dbops' back. */
public record Postgres(Lab lab) {
    String sql(String pod, String statement) {
        return lab.kubectl("exec", pod, "--", "psql", "-h", "/tmp", "-U", "postgres", "-qAtc", statement);
    }

    /** Rises by one with each change of primary. */
    int timeline() {
        return Integer.parseInt(
                sql(lab.primary("pg"), "select substr(pg_walfile_name(pg_current_wal_lsn()), 1, 8)"), 16);
    }

    List<String> replicas() {
        String primary = lab.primary("pg");
        return lab.uids("pg").keySet().stream()
                .filter(pod -> !pod.equals(primary))
                .sorted()
                .toList();
    }

    public void patchDynamicConfiguration(String pod, String json) {
        lab.exec(pod, "curl -fsS -X PATCH -d '" + json + "' localhost:8008/config");
    }

    long switchoverRequests(String pod) {
        return lab.kubectl("logs", pod)
                .lines()
                .filter(line -> line.contains("received switchover request"))
                .count();
    }
}
