package dev.dbops.e2e.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.dbops.e2e.Lab;
import dev.dbops.e2e.LabWorker;
import dev.dbops.e2e.Shell;
import dev.dbops.engine.Scripts;
import dev.dbops.hold.Hold;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What happens to a copy that waits for its approval, and to the way back. */
class ChangesMeanwhileTest {
    private Migrating pg;
    private LabWorker worker;

    @BeforeEach
    void deploy() {
        worker = new LabWorker(Map.of());
        pg = Migrating.standalone(new Lab(worker)).withEmpty().withTraps();
    }

    @AfterEach
    void remove() {
        pg.close();
        worker.close();
    }

    @Test
    void theSchemaIsFrozenWhileRolesSequencesAndRestartsAreCarried() {
        String id = copy();
        for (String change : List.of(
                "create table t ()",
                "alter table ledger add n int",
                "drop view fine",
                "create index concurrently on audit (ledger)",
                "grant select on audit to readers")) {
            assertThat(pg.attempt("pg", "shop", change).err()).as(change).contains("the schema cannot be changed");
        }
        pg.asApp(
                "create temp table t (n int); create index on t (n); drop table t; truncate cats, events restart identity; refresh materialized view concurrently z_moods; select setval('unused', 900)");
        pg.asApp(
                "begin; truncate customers cascade; insert into customers (email) values ('only@example.com'); commit");
        pg.sql(
                "pg",
                "postgres",
                "create role late login password 'late'; drop role if exists absent; alter database shop set work_mem = '8MB'");
        pg.run(0, "restart", "pg", "--component", "pg");
        pg.run(0, "restart", "new");

        pg.lab.byId("approve", id).expect(0);

        OperationStatus ended = pg.awaitEnd(id);
        assertThat(ended.phase()).as(ended.message()).isEqualTo(Phase.SUCCEED);
        assertThat(
                        pg.asApp(
                                "select nextval('unused'), current_setting('work_mem'), to_regrole('late'), (select count(*) from events), (select total from a_total)"))
                .isEqualTo("901|8MB|late|0|1");
        pg.asApp("truncate customers restart identity cascade");
        for (String write : List.of(
                "insert into balances values (9, 9)",
                "set session_replication_role = replica; update secrets set id = 3 where id = 1",
                "truncate cats",
                "delete from events_new",
                "copy cache from stdin;\nk\n\\.",
                "insert into \"odd schema\".orders values ('x')")) {
            assertThat(pg.attempt("pg", "shop", write).err()).as(write).contains("fenced by dbops migrate");
        }

        pg.sql("new", "postgres", "drop role late; create role later");
        pg.lab.byId("undo", id).expect(0);
        assertThat(pg.asApp("select nextval('unused'), to_regrole('late'), to_regrole('later')"))
                .isEqualTo("902||later");
    }

    @Test
    void whatSlipsPastTheFreezeIsNoticedAndTheClientsStay() {
        pg.sql(
                "pg",
                "shop",
                "create table twins (a numeric, n int); alter table twins replica identity full; insert into twins values (1.0, 0), (1.00, 0)");
        Map<String, String> changes = new LinkedHashMap<>();
        changes.put("select lo_create(7)", "1 large objects");
        changes.put("update twins set n = 1 where a::text = '1.00'", "different rows in public.twins");
        changes.put(
                "explain analyze create table sneaky as select 1", "table public.sneaky in shop is only in the source");
        changes.put(
                "alter event trigger dbops_migrate_end disable; alter table ledger alter amount set default 2",
                "the schema on pg has been changed");
        changes.forEach((change, said) -> {
            pg.attempt("pg", "shop", "drop table if exists sneaky; select lo_unlink(7)");
            String id = copy();
            pg.sql("pg", "shop", change);
            pg.lab.byId("approve", id).expect(0);
            assertThat(pg.awaitEnd(id).message()).contains(said);
            assertThat(pg.paired()).isFalse();
            assertThat(pg.servedBy()).isEqualTo("15");
        });
    }

    @Test
    void anUndoIsRefusedIfTheRowsDifferAndADeployThatPointsBackMeetsTheFence() {
        JsonNode moved = pg.run(0, "migrate", "pg", "--to", "new");
        pg.sql(
                "pg",
                "shop",
                "set session authorization dbops_migrate_apply; update customers set mood = 'sad' where id = 7");

        assertThat(pg.lab.byId("undo", moved.path("id").asText()).expect(1).err())
                .contains("different rows in public.customers in shop");
        assertThat(pg.servedBy()).isEqualTo("17");

        pg.lab.kubectl(
                "patch",
                "service",
                "pg-primary",
                "-p",
                "{\"spec\":{\"selector\":{\"app.kubernetes.io/instance\":\"pg\"}}}");
        Shell.eventually(() -> assertThat(pg.lab.exec(
                        "client",
                        "psql -h pg-primary -U postgres shop -c 'delete from balances where false' 2>&1 || true"))
                .contains("fenced by dbops migrate"));
        assertThat(pg.lab.dbops("describe", "new").out())
                .contains("the Service pg-primary has been pointed at pg, which is fenced");
        assertThat(pg.lab.dbops("migrate", "new", "--finish").expect(0).all())
                .contains("give it the selector", "but a Service still leads to it")
                .doesNotContain("can be deleted");
    }

    @Test
    void aCutOverThatCannotDrainInTimeLetsTheClientsGoOnWithTheSource() {
        String id = copy();
        new Shoppers(pg).during(() -> {
            // A standby's slot cannot be created while an older transaction is open there.
            pg.sh("new", "psql -c 'select txid_current(), pg_sleep(900)' >/dev/null 2>&1 &", "")
                    .expect(0);
            pg.lab.byId("approve", id).expect(0);
            Shell.eventually(() -> assertThat(pg.lab.status(id).warnings())
                    .anyMatch(warning -> warning.contains("the clients went on with pg")));
            pg.sh(
                            "new",
                            "psql -c \"select pg_cancel_backend(pid) from pg_stat_activity where wait_event = 'PgSleep'\"",
                            "")
                    .expect(0);
            assertThat(pg.awaitEnd(id).phase()).isEqualTo(Phase.SUCCEED);
        });
        assertThat(pg.servedBy()).isEqualTo("17");
    }

    @Test
    void theWalIsBoundedWithNoWorkerAndTheWayBackEndsAtItsTime() throws IOException {
        pg.sql("pg", "postgres", "create table ballast (id int primary key)");
        String id = copy("--max-wal", "64Mi");
        worker.kill();
        pg.sh("new", "psql -c 'begin; lock table ballast; select pg_sleep(20)' >/dev/null 2>&1 & sleep 1", "")
                .expect(0);
        pg.sql(
                "pg",
                "postgres",
                "select format('insert into ballast values (%s); select pg_switch_wal();', n) from generate_series(1, 8) n \\gexec");
        Shell.eventually(() -> assertThat(pg.sql("pg", "postgres", "select count(*) from pg_replication_slots"))
                .isEqualTo("0"));

        List<String> posts = new CopyOnWriteArrayList<>();
        HttpServer webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", exchange -> {
            posts.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        webhook.start();
        try {
            worker = new LabWorker(
                    Lab.DBOPS,
                    worker.taskQueue,
                    Map.of(
                            "DBOPS_WEBHOOK_URL",
                            "http://127.0.0.1:" + webhook.getAddress().getPort() + "/"));
            assertThat(pg.awaitEnd(id))
                    .matches(ended ->
                            ended.phase() == Phase.FAILED && ended.message().contains("more than --max-wal"));

            pg.run(0, "migrate", "pg", "--to", "new", "--keep-for", "20s");
            Shell.eventually(() -> assertThat(posts)
                    .anyMatch(
                            post -> post.contains("the way back was to be kept for 20s") && post.contains("Succeed")));
        } finally {
            webhook.stop(0);
        }
        assertThat(pg.everything("new")).doesNotContain("dbops");
        pg.asApp("create table after_the_migration ()");
        pg.run(0, "restart", "pg", "--component", "pg");
        assertThat(pg.attempt("pg", "shop", "delete from balances").err()).contains("fenced by dbops migrate");
        assertThat(pg.lab.dbops("describe", "pg").out()).contains("is fenced by dbops migrate");

        String byHand =
                Files.readString(Shell.ROOT.resolve("docs/migrate.md")).replaceFirst("(?s).*```sql\n(.*?)```.*", "$1");
        for (String database : List.of("postgres", "shop", "odd db's")) {
            pg.sh("pg", "psql -Xq -d " + Scripts.quote(database), byHand);
        }
        assertThat(pg.everything("pg")).doesNotContain("dbops");
    }

    @Test
    void onlyTheCutOverWaitsForTheWindow() {
        LocalTime opens = LocalTime.now(ZoneOffset.UTC).plusHours(6).truncatedTo(ChronoUnit.HOURS);
        pg.lab.kubectl("annotate", "deployment/pg", "dbops.dev/window=" + opens + "-" + opens.plusMinutes(30) + " UTC");

        String id = pg.detach("migrate", "pg", "--to", "new");

        Shell.eventually(() -> assertThat(pg.lab.status(id).hold()).isNotNull());
        assertThat(pg.lab.status(id).hold().kind()).isEqualTo(Hold.Kind.WINDOW);
        assertThat(pg.lab.status(id).progress()).isEqualTo("6/7");
        assertThat(pg.lab.describe("new").migration().copying()).isTrue();
        assertThat(pg.lab.dbops("migrate", "pg", "--finish").expect(2).err()).contains("dbops cancel " + id);
    }

    private String copy(String... flags) {
        String id = pg.detach(
                Stream.concat(Stream.of("migrate", "pg", "--to", "new", "--approval", "primary"), Stream.of(flags))
                        .toArray(String[]::new));
        Shell.eventually(() -> assertThat(pg.lab.status(id).awaitsApproval())
                .as(pg.lab.status(id).message())
                .isTrue());
        return id;
    }
}
