package dev.dbops.pooler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dbops.pooler.PgBouncer.Route;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Covers pgbouncer.sh too, which comes first. */
class InspectScriptTest {
    private final FakePgBouncer bouncer;

    InspectScriptTest(@TempDir Path root) {
        bouncer = new FakePgBouncer(root);
    }

    @Test
    void theConsoleListsTheDatabasesAndTheFileAddsTheFallback() {
        bouncer.configure(
                "app = host=not-yet-loaded min_pool_size=2\n* = host=any port=5433", "pool_mode = transaction");

        Inspection inspection = bouncer.pod.inspect();

        assertThat(inspection.control()).isEqualTo(Inspection.Control.CONSOLE);
        assertThat(inspection.routes())
                .map(Route::toString)
                .containsExactly("app-host:5432", "other-host:5432", "any:5433");
        assertThat(inspection.databases()).noneMatch(Inspection.Database::sessionPooling);
        assertThat(inspection.withMinPoolSize()).containsExactly("app");
        assertThat(inspection.closing()).isFalse();
    }

    @Test
    void withNoConsoleTheFileIsReadThroughItsIncludesAndNoPasswordIsPrinted() {
        bouncer.given("no-console");
        Path more = bouncer.container.write("more.ini", "dns_max_ttl = 2.5\r\n");
        bouncer.configure(
                "; old = host=gone\n\"app\" = password=hunter2 host='a,b' pool_mode=session", "%include " + more);

        Inspection inspection = bouncer.pod.inspect();

        assertThat(inspection.control()).isEqualTo(Inspection.Control.SIGNALS);
        assertThat(inspection.dnsTtl()).isEqualTo(Duration.ofMillis(2500));
        assertThat(inspection.databases())
                .containsExactly(
                        new Inspection.Database("app", List.of(new Route("a", "5432"), new Route("b", "5432")), true));
        assertThat(bouncer.container.read("out") + bouncer.container.read("err"))
                .doesNotContain("hunter2");
    }

    @Test
    void anAdministratorsPasswordIsTakenFromTheFileOrElseTheEnvironmentAndIsOnNoCommandLine() {
        Path users =
                bouncer.container.write("users", "\"boss\" \"it's \"\"mine\"\"\"\n\"hashed\" \"SCRAM-SHA-256$1\"\n");
        bouncer.configure("* = host=any", "admin_users = boss, hashed\nauth_file = " + users);
        bouncer.container.env.put("DB_PASSWORD", "hunter2");

        for (String password : List.of("it's \"mine\"", "hunter2")) {
            bouncer.set("password", password);
            assertThat(bouncer.pod.inspect().control()).isEqualTo(Inspection.Control.CONSOLE);
            assertThat(bouncer.get("arguments")).doesNotContain(password);
        }
    }

    @Test
    void withNeitherALoginNorTheRightToSignalThereIsNoWay() {
        bouncer.given("no-console", "another-user");

        assertThat(bouncer.pod.inspect().control()).isEqualTo(Inspection.Control.NONE);
    }

    @Test
    void aDatabasesNameCannotForgeARouteOrAPauseOfAll() {
        for (String name : List.of("x\telsewhere\t80\t\t0\ny", "x\telsewhere\t80")) {
            bouncer.set("forger", name);

            assertThat(bouncer.pod.inspect().routes()).map(Route::host).containsOnly("app-host", "other-host");
        }
        assertThat(Inspection.of(new PgBouncer.Output("database\t\thost\t5432\t\n"))
                        .databases())
                .isEmpty();
    }

    @Test
    void oneThatNoLongerListensIsShuttingDownUnlessItNeverDid() {
        bouncer.sigterm(false);
        assertThat(bouncer.pod.inspect().closing()).isTrue();

        bouncer.configure("* = host=any", "listen_addr =");
        assertThat(bouncer.pod.inspect().closing()).isFalse();
    }

    @Test
    void aContainerWithNoPgBouncerSaysSo() {
        bouncer.exit();

        assertThatThrownBy(bouncer.pod::inspect).hasMessage("PgBouncer is not running");
    }
}
