package dev.dbops.e2e.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.Shell;
import org.junit.jupiter.api.Test;

class ReadinessTest {
    @Test
    void everyTrapThatIsNotCarriedIsRefusedWithACommandThatMendsIt() {
        String source = Migrating.standalone("pg", Migrating.OLD_IMAGE).replace(" -c wal_level=logical", "");
        try (Migrating pg = Migrating.of(new Lab(), source).withTraps()) {
            pg.sql("pg", "shop", """
                    create table keyless (n int); create table deferred (n int primary key deferrable); create table shapeless (doc json[]);
                    alter table shapeless replica identity full;
                    select lo_create(0); insert into cache values ('a');
                    create function is_email(text) returns bool language sql immutable as $$ select $1 like '%@%' $$;
                    create function "odd schema".inner_check(e text) returns bool language plpgsql immutable as $$ begin return is_email(e); end $$;
                    create function valid(e text) returns bool language plpgsql immutable as $$ begin return "odd schema".inner_check(e); end $$;
                    create table contacts (email text primary key check (valid(email))); insert into contacts values ('a@example.com');
                    create function count_cats() returns bigint language plpgsql as $$ begin return (select count(*) from cats); end $$;
                    create view counted as select count_cats(); create materialized view cat_count as select * from counted;
                    alter role postgres set statement_timeout = '99s'; alter role all set lock_timeout = '55s';
                    alter table ledger enable always trigger audit;
                    alter system set work_mem = '9MB'; alter system set timezone = 'Europe/Berlin'; select pg_reload_conf();
                    """);
            String before = pg.everything("pg");

            Shell.Result report = pg.lab
                    .dbops("migrate", "pg", "--to", "new", "--image", Migrating.NEW_IMAGE, "--dry-run")
                    .expect(2);
            JsonNode refused = pg.run(
                    2,
                    "migrate",
                    "pg",
                    "--to",
                    "new",
                    "--image",
                    Migrating.NEW_IMAGE,
                    "--accept",
                    "not-replicated,unchecked,data-loss");

            assertThat(report.err())
                    .contains(
                            "public.deferred, public.keyless have no replica identity",
                            "public.shapeless cannot be identified",
                            "1 large objects",
                            "public.cache may have rows",
                            "would fire on both sides",
                            "wal_level=replica",
                            "inner_check(text) SET search_path = ",
                            "public.count_cats() SET search_path = public")
                    .doesNotContain("--accept not-ready", "Also", "not_super", "public.valid");
            assertThat(pg.everything("pg")).isEqualTo(before);
            for (String remedy : refused.path("hazards").findValuesAsText("remedy")) {
                if (remedy.startsWith("run dbops ")) {
                    pg.lab
                            .byId(remedy.substring("run dbops ".length()).split(" ", -1))
                            .expect(0);
                } else {
                    pg.sql(
                            "pg",
                            "shop",
                            remedy.replaceFirst(".*in shop, run ", "")
                                    .replace("ADD PRIMARY KEY (...)", "ADD id serial PRIMARY KEY"));
                }
            }
            pg.run(0, "migrate", "pg", "--to", "new", "--image", Migrating.NEW_IMAGE);
            assertThat(pg.sql("new", "postgres", "show work_mem; show timezone"))
                    .isEqualTo("9MB\nEurope/Berlin");
            assertThat(pg.asApp("select key from cache")).isEqualTo("a");
            assertThat(pg.servedBy()).isEqualTo("17");

            pg.sql("new", "postgres", "grant pg_maintain to app");
            assertThat(pg.lab
                            .dbops("migrate", "new", "--to", "pg", "--dry-run")
                            .expect(2)
                            .err())
                    .contains("not-replicated: app is a member of pg_maintain");
        }
    }

    @Test
    void aTargetThatCannotTakeTheDataOrTheClientsIsRefusedAndLeftAlone() {
        try (Migrating pg = Migrating.standalone(new Lab()).withEmpty().withTraps()) {
            pg.sql("pg", "shop", "create extension adminpack");
            pg.sql(
                    "new",
                    "postgres",
                    "create table precious as select 1; create database shop encoding 'LATIN1' template template0;");
            pg.sh("new", "sed -i '1i host all app all reject' $PGDATA/pg_hba.conf", "")
                    .expect(0);
            pg.asApp("select");
            String before = pg.everything("new");

            assertThat(pg.lab
                            .dbops("migrate", "pg", "--to", "new", "--service", "pgbouncer", "--dry-run")
                            .expect(2)
                            .err())
                    .contains(
                            "new is not empty",
                            "lacks the extension adminpack",
                            "encoding LATIN1",
                            "would turn away app on shop",
                            "the Service pgbouncer cannot be moved",
                            "PgBouncer connects to pg-primary");
            assertThat(pg.lab.dbops("migrate", "new", "--to", "pg").expect(2).all())
                    .contains("pg is not empty", "older than the 17");
            assertThat(pg.lab.dbops("migrate", "pg", "--to", "absent").expect(2).err())
                    .contains("give --image");
            assertThat(pg.lab.dbops("migrate", "pg", "--finish").expect(2).err())
                    .contains("nothing to finish");
            assertThat(pg.everything("new")).isEqualTo(before);
        }
    }
}
