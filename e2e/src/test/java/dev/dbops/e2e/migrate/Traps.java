package dev.dbops.e2e.migrate;

import static org.assertj.core.api.Assertions.assertThat;

/** What must have arrived of e2e/clusters/migration-traps.sql, besides the rows that the clients write. */
final class Traps {
    private static final String GLOBALS = """
            select rolname, rolpassword, rolconnlimit, rolvaliduntil, rolcanlogin, shobj_description(oid, 'pg_authid') from pg_authid
              where rolname in ('app', 'readers', 'odd "role') order by 1;
            select roleid::regrole, member::regrole from pg_auth_members where roleid = 'readers'::regrole;
            select datname, setrole::regrole::text, setconfig from pg_db_role_setting left join pg_database d on d.oid = setdatabase
              where setrole::regrole::text !~ '^(dbops|cnpg)' order by 1, 2;
            select datname, datdba::regrole, has_database_privilege('public', oid, 'connect'), has_database_privilege('readers', oid, 'connect')
              from pg_database where datname in ('shop', 'odd db''s') order by 1;
            """;
    private static final String CONTENTS = """
            select md5(string_agg(c::text, '' order by id)) from customers c;
            select tableoid::regclass::text, count(*) from events group by 1 order by 1;
            select * from cats; select * from secrets order by 1; select price::numeric from owned_by_postgres; select count(*) from "odd schema".orders;
            select last_value, is_called from tickets; select last_value, is_called from unused; select last_value from customers_id_seq;
            select * from a_total;
            select relname, relpersistence, relispopulated, relforcerowsecurity, relowner::regrole from pg_class
              where relname in ('cache', 'never_filled', 'secrets', 'owned_by_postgres') order by 1;
            select has_column_privilege('odd "role', 'customers', 'notes', 'update'), has_function_privilege('readers', 'not_super(int)', 'execute'),
              obj_description('ledger'::regclass), (select count(*) from pg_default_acl), (select count(*) from pg_policy);
            """;

    private Traps() {}

    static void assertCarried(Migrating pg, String to) {
        assertThat(pg.sql(to, "postgres", GLOBALS))
                .contains("SCRAM-SHA-256$", "work_mem=7MB")
                .isEqualTo(pg.sql("pg", "postgres", GLOBALS));
        assertThat(pg.sql(to, "shop", CONTENTS))
                .contains("102|t", "500|f", "12.34")
                .isEqualTo(pg.sql("pg", "shop", CONTENTS));
        assertThat(pg.sql(to, "odd db's", "select count(*) from \"a \"\"table\""))
                .isEqualTo("10");
        assertThat(pg.sql(to, "shop", "select count(*) > 0 from pg_stats where tablename = 'customers'"))
                .isEqualTo("t");
        assertThat(pg.attempt(to, "shop", "select not_super(1)").err())
                .as("the trap for superusers")
                .contains("ran as a superuser");
    }
}
