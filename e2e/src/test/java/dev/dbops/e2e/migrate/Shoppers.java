package dev.dbops.e2e.migrate;

import static org.assertj.core.api.Assertions.assertThat;

/** Four pgbench clients behind PgBouncer that never try again. Each transaction adds a row to the ledger and 1 to a balance. */
record Shoppers(Migrating pg) {
    private static final String TOTALS =
            "select (select count(*) from ledger), (select count(*) from audit), (select sum(total) from balances)";

    /** Fails if a client failed during the work, or if the tables do not hold each acknowledged transaction exactly once. */
    void during(Runnable work) {
        long before = Long.parseLong(pg.asApp("select count(*) from ledger"));
        sh("""
                rm -f pgbench_log.*; : >said
                printf '%s\\n' 'begin;' 'insert into ledger (client) values (:client_id);' \\
                  'update balances set total = total + 1 where client = :client_id;' 'commit;' '\\sleep 50 ms' >shop.sql
                (/usr/lib/postgresql/17/bin/pgbench -n -c 4 -T 3600 -f shop.sql --log; echo ended) >said 2>&1 &
                sleep 1""");
        try {
            work.run();
        } finally {
            sh("sleep 1; pkill -ALRM -x pgbench; until grep -qx ended said; do sleep 0.1; done");
        }
        assertThat(sh("cat said")).doesNotContain("aborted").doesNotContain("error");
        String[] log = sh("awk '$3 > most { most = $3 } END { print NR, most / 1e6 }' pgbench_log.*")
                .split(" ", -1);
        System.out.printf("pgbench: %s transactions, no client failed, longest %s s%n", log[0], log[1]);
        long expected = before + Long.parseLong(log[0]);
        assertThat(expected).isGreaterThan(before);
        assertThat(pg.asApp(TOTALS)).isEqualTo(expected + "|" + expected + "|" + expected);
    }

    private String sh(String script) {
        return pg.lab.exec("client", Migrating.APP + script);
    }
}
