package dev.dbops.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;

/** pgbench clients that never try again, in a pod of their own. Each keeps its connection and inserts rows. */
public final class Pgbench {
    private static final String PSQL = "psql -XAtq -c ";

    private final Lab lab;
    private final String login;
    private int clients = 4;

    /** How many clients an error ended, how many acknowledged rows are missing, and the longest transaction in seconds. */
    public record Result(int failed, long lost, double longestStall, String said) {
        public Result flawless() {
            assertThat(failed).as("clients that failed:%n%s", said).isZero();
            assertThat(lost).as("acknowledged writes lost").isZero();
            return this;
        }
    }

    public Pgbench(Lab lab, String service) {
        this.lab = lab;
        this.login = "export PGHOST=" + service + " PGUSER=postgres PGPASSWORD=lab-only-password; cd /tmp; ";
        lab.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: client}
                spec: {terminationGracePeriodSeconds: 0, containers: [{name: client, image: "lab.local/trixie:1"}]}
                """);
        Shell.eventually(() -> sql("create table if not exists bench (at timestamptz default now())"));
    }

    public Pgbench withClients(int clients) {
        this.clients = clients;
        return this;
    }

    /** Through the pooler. */
    public String sql(String statement) {
        return sh(PSQL + "\"" + statement + "\"");
    }

    public String sh(String script) {
        return lab.exec("client", login + script);
    }

    public Result during(Runnable work) {
        Shell.eventually(() -> sql("truncate bench"));
        sh("clients=" + clients + "\n" + """
                rm -f pgbench_log.*; : >said; printf '%s\\n' 'insert into bench default values;' '\\sleep 20 ms' >insert.sql
                (/usr/lib/postgresql/17/bin/pgbench -n -c $clients -T 3600 -f insert.sql --log; echo ended) >said 2>&1 &
                until [ "$(psql -XAtqc 'select count(*) > 8 from bench')" = t ]; do
                  if grep -qx ended said; then cat said >&2; exit 1; fi
                  sleep 0.1
                done""");
        try {
            work.run();
        } finally {
            sh("sleep 1; pkill -ALRM -x pgbench; until grep -qx ended said; do sleep 0.1; done");
        }
        String said = sh("cat said");
        String[] log = sh("awk '$3 > most { most = $3 } END { print NR, most }' pgbench_log.*")
                .split(" ", -1);
        AtomicLong rows = new AtomicLong();
        Shell.eventually(() -> rows.set(Long.parseLong(sql("select count(*) from bench"))));
        Result result = new Result(
                (int) said.lines()
                        .filter(line -> line.matches(".*client \\d+ .*aborted.*"))
                        .count(),
                Math.max(0, Long.parseLong(log[0]) - rows.get()),
                Long.parseLong(log[1]) / 1e6,
                said);
        System.out.printf(
                "pgbench: %s transactions, %d clients failed, longest %.2f s%n",
                log[0], result.failed, result.longestStall);
        return result;
    }
}
